// Compiles and runs the bot's file, and describes its errors. Runs inside the sandbox.
"use strict";

const { readFileSync } = require("fs");
const { inspect } = require("util");
const { compileFunction } = require("vm");
const { BOT, writeAll } = require("./surroundings.js");

const { process } = globalThis;
const ENTRY_POINT = "findSecretWord";
const source = readFileSync(BOT, "utf8");

// The file is the body of a function, as in CommonJS, but with no parameters for its own names to clash with.
function compile(text, ending = "") {
  const body = `${text.replace(/^#!/, "//")}\n;${ending}`;
  try {
    return compileFunction(body, [], { filename: BOT });
  } catch (error) {
    try {
      // A module may use `await` at its top level.
      if (/\bawait\b/.test(text)) {
        return compileFunction(`return (async () => {\n${body}\n})()`, [], { filename: BOT, lineOffset: -1 });
      }
    } catch {
      // The error is then not about `await`.
    }
    compileFunction(text, [], { filename: BOT }); // So that an unclosed brace is reported in the entrant's lines.
    throw error;
  }
}

function checkSyntax() {
  compile(source);
}

function runProgram(module) {
  compile(source).call(module.exports);
}

class ExitWhileLoading extends Error {}

function forgive(error, what) {
  const reason = (error instanceof Error ? `${error.name}: ${error.message}` : inspect(error)).split("\n")[0];
  writeAll(2, `${what} failed, but the bot does not need it (${reason.slice(0, 200)}).\n`);
}

// Resolves to a function that gives a fresh `findSecretWord` for each case.
async function loadFunction(module) {
  const { guarded, owners } = JSON.parse(readFileSync("outline.json", "utf8"));
  const ending = `return [${[ENTRY_POINT, ...owners].map((name) => `typeof ${name} < "u" && ${name}`)}]`;
  let body;
  try {
    body = compile(guarded ?? source, ending);
  } catch {
    body = compile(source, ending);
  }

  const { exit } = process;
  const late = (error) => forgive(error, "Code that was started while loading");
  globalThis.__forgive = (error, line) => forgive(error, `Line ${line}`);
  process.exit = (code = 0) => {
    throw new ExitWhileLoading(`process.exit(${code}) was called`);
  };
  process.setUncaughtExceptionCaptureCallback(late);
  let found;
  try {
    found = await body.call(module.exports);
    await new Promise(setImmediate); // Asynchronous test code runs, and fails, now and not in the first case.
  } finally {
    process.setUncaughtExceptionCaptureCallback(null);
    process.exit = exit;
  }
  return entryPoint(Array.isArray(found) ? found : [], module.exports);
}

function entryPoint([bare, ...owners], exported) {
  for (const candidate of [bare, ...owners, exported, exported?.default, exported?.Solution]) {
    if (typeof candidate?.[ENTRY_POINT] === "function") {
      return () => candidate[ENTRY_POINT].bind(candidate);
    }
    if (typeof candidate !== "function") continue;
    if (candidate === bare || candidate.name === ENTRY_POINT) {
      return () => candidate;
    }
    if (candidate.prototype?.[ENTRY_POINT] || (candidate.prototype && owners.includes(candidate))) {
      return () => {
        const solution = new candidate();
        return solution[ENTRY_POINT].bind(solution);
      };
    }
  }
  throw new TypeError(`${ENTRY_POINT} must be a top-level function, or a method of a top-level class.`);
}

// The error with the bot's own frames, and none of ours or Node's.
function describe(error) {
  if (typeof error?.stack !== "string") return `Uncaught ${inspect(error)}\n`;
  const isFrame = (line) => /^\s+at /.test(line);
  const all = error.stack.replace(/\nRequire stack:(\n- .*)*/, "").split("\n");
  const lines = all.filter((line) => !isFrame(line) || /[( ]bot\.js:\d/.test(line));
  const number = /bot\.js:(\d+)/.exec(lines.find(isFrame) ?? "")?.[1];
  const quoted = number ? [`${BOT}:${number}`, (source.split("\n")[number - 1] ?? "").slice(0, 200), ""] : [];
  return [...quoted, ...lines, ""].join("\n");
}

module.exports = { checkSyntax, describe, loadFunction, runProgram };
