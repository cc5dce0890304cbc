// The lines to and from the judge, on descriptors 3 and 4. Runs inside the sandbox.
"use strict";

const { readSync, writeSync } = require("fs");

// A bot in sloppy mode may assign to any global.
const { Buffer, process } = globalThis;
const exit = process.exit.bind(process);

const LINE_END = 10;

let buffer = Buffer.allocUnsafe(1 << 16);
let start = 0;
let end = 0;

// The judge's next line, as its kind and the rest.
function read() {
  if (start === end) start = end = 0;
  let position = start;
  for (;;) {
    while (position < end && buffer[position] !== LINE_END) position++;
    if (position < end) break;
    if (end === buffer.length) buffer = Buffer.concat([buffer], 2 * end);
    const count = readSync(3, buffer, end, buffer.length - end, null);
    if (count === 0) exit(0);
    end += count;
  }
  const line = buffer.toString("utf8", start, position);
  start = position + 1;
  return splitOnce(line);
}

function splitOnce(text) {
  const space = text.indexOf(" ");
  return space < 0 ? [text] : [text.slice(0, space), text.slice(space + 1)];
}

function say(line) {
  writeSync(4, `${line}\n`);
}

module.exports = { read, say, splitOnce };
