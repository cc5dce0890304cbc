// The args style: runs the bot in a new worker thread for each move. Inside the sandbox, and nothing it says is trusted.
//
// A worker has its own globals, modules and event loop, and `process.exit` ends it alone. A `vm` context would start
// sooner, but would share Node's modules between moves.
"use strict";

const fs = require("fs");
const { Worker, isMainThread, workerData } = require("worker_threads");
const { checkSyntax, describe, runProgram } = require("./loading.js");
const { prepare, seed, writeAll } = require("./surroundings.js");

const { Buffer, process } = globalThis;
const exit = process.exit.bind(process);

const PIPE = ".output";
const MOST_OUTPUT = 256;
const DRAIN_MILLISECONDS = 10;

function die(error) {
  writeAll(2, describe(error));
  exit(1);
}

function runMove() {
  process.on("uncaughtException", die);
  const module = prepare(true);
  process.argv.push(...workerData.fields);
  seed(workerData.seed);
  runProgram(module);
}

// Threads share descriptors, and the last program may have closed these. `open` gives the lowest free one.
function openStandardFiles() {
  for (const [descriptor, path] of ["/dev/null", PIPE].entries()) {
    try {
      fs.closeSync(descriptor);
    } catch (error) {
      if (error.code !== "EBADF") throw error;
    }
    fs.openSync(path, "r+");
  }
}

const chunk = Buffer.allocUnsafe(1 << 16);

// `kept` with what has been printed since, as a string of bytes.
function drain(pipe, kept) {
  try {
    const printed = chunk.toString("latin1", 0, fs.readSync(pipe, chunk));
    return (kept + printed).replace(/^[ \t-\r]+/, "").slice(0, MOST_OUTPUT);
  } catch (error) {
    if (error.code !== "EAGAIN") throw error;
    return kept;
  }
}

async function report(pipe, moveSeed, fields) {
  openStandardFiles();
  let kept = "";
  const draining = setInterval(() => (kept = drain(pipe, kept)), DRAIN_MILLISECONDS);
  // Without `stdout` and `stderr`, Node would open this thread's own streams on those descriptors.
  const worker = new Worker(__filename, { workerData: { seed: moveSeed, fields }, stdout: true, stderr: true });
  worker.on("error", (error) => writeAll(2, describe(error)));
  const code = await new Promise((resolve) => worker.on("exit", resolve));
  clearInterval(draining);
  return `exit ${code & 0xff} ${Buffer.from(drain(pipe, kept), "latin1").toString("hex")}`;
}

async function serve() {
  checkSyntax();
  // With a real pipe as standard output, every way of printing works: by descriptor, by path, or in a child process.
  require("child_process").execFileSync("/usr/bin/mkfifo", [PIPE]);
  const pipe = fs.openSync(PIPE, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const { read, say } = require("./channel.js");
  for (;;) {
    const [kind, rest] = read();
    if (kind === "run") {
      const [moveSeed, ...fields] = rest.split(" ");
      say(await report(pipe, +moveSeed, fields));
    } else if (kind === "tenguess") {
      say("ready");
    }
  }
}

if (isMainThread) {
  serve().catch(die);
} else {
  runMove();
}
