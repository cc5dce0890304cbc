// What a bot finds around it in the sandbox: seeded randomness, output that is written at once, `require` and libraries.
"use strict";

const { writeSync } = require("fs");
const { MAIN, mainVariables } = require("./scripts.js");

const { Buffer, process } = globalThis;

// The classes of datastructures-js that need no `require`.
const GLOBAL_CLASSES = {
  deque: ["Deque"],
  heap: ["Heap", "MinHeap", "MaxHeap"],
  "linked-list": ["LinkedList", "LinkedListNode", "DoublyLinkedList", "DoublyLinkedListNode"],
  "priority-queue": ["PriorityQueue", "MinPriorityQueue", "MaxPriorityQueue"],
  queue: ["Queue"],
  set: ["EnhancedSet"],
  stack: ["Stack"],
};

// The state of a small fast counting generator (sfc32).
const state = new Int32Array(4);

function next32() {
  const result = (state[0] + state[1] + state[3]++) | 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
  return result >>> 0;
}

function seed(value) {
  state.set([0, value, 0, 1]);
  for (let round = 0; round < 16; round++) next32(); // Otherwise close seeds would start alike.
}

function random() {
  return ((next32() >>> 5) * 2 ** 26 + (next32() >>> 6)) / 2 ** 53;
}

function fill(array) {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let index = 0; index < bytes.length; index++) bytes[index] = next32();
  return array;
}

let seededCrypto;

function crypto() {
  if (!seededCrypto) {
    seededCrypto = require("crypto");
    const { randomInt, randomBytes, webcrypto } = seededCrypto;
    seededCrypto.randomInt = (...range) => {
      if (randomInt(...range) === undefined) return undefined; // The real one checks the range, and serves callbacks.
      const [low, high] = range.length > 1 ? range : [0, ...range];
      return low + Math.floor(random() * (high - low));
    };
    seededCrypto.randomBytes = (size, done) => (done ? randomBytes(size, done) : fill(Buffer.alloc(size)));
    webcrypto.getRandomValues = fill;
  }
  return seededCrypto;
}

function writeAll(descriptor, data) {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

// Node's own streams queue what a full pipe does not take, until the event loop turns. A bot may never let it turn.
function unbuffered(descriptor) {
  const { Writable } = require("stream");
  const stream = new Writable({ write: (bytes, _encoding, done) => done(writeAll(descriptor, bytes)) });
  stream.fd = descriptor;
  stream.write = (data, ...options) => {
    writeAll(descriptor, data);
    options.find((option) => typeof option === "function")?.();
    return true;
  };
  return stream;
}

// The value is made on first use, and the bot may put its own in its place.
function defineLazily(owner, name, make) {
  const set = (value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true })[name];
  Object.defineProperty(owner, name, { get: () => set(make()), set, configurable: true });
}

const datastructures = () => require("./vendor/datastructures.js");

// What `require` gives in place of Node's own answer, if anything.
function provided(name) {
  if (name === "crypto" || name === "node:crypto") return crypto();
  const [scope, library] = name.split("/");
  return scope === "@datastructures-js" ? datastructures()[library] : undefined;
}

function prepare(isMain) {
  seed(0);
  Math.random = random;
  defineLazily(process, "stdout", () => unbuffered(1));
  defineLazily(process, "stderr", () => unbuffered(2));
  process.argv.splice(1, Infinity, MAIN);

  const variables = mainVariables(isMain, provided);
  Object.assign(globalThis, variables);
  defineLazily(globalThis, "crypto", () => crypto().webcrypto);
  defineLazily(globalThis, "_", () => variables.require("lodash"));
  for (const [library, names] of Object.entries(GLOBAL_CLASSES)) {
    for (const name of names) defineLazily(globalThis, name, () => datastructures()[library][name]);
  }
  return variables.module;
}

module.exports = { prepare, seed, writeAll };
