// Compiles and runs the bot's file, and describes its errors. Runs inside the sandbox.
"use strict";

const { readFileSync } = require("fs");
const { inspect } = require("util");
const { compileFunction } = require("vm");
const { MAIN, scriptOf, sourcePlace } = require("./scripts.js");
const { writeAll } = require("./surroundings.js");

const { process } = globalThis;
const ENTRY_POINT = "findSecretWord";

// The file is the body of a function, as in CommonJS, but with no parameters for its own names to clash with.
function compile(text, ending = "") {
  const body = `${text.replace(/^#!/, "//")}\n;${ending}`;
  try {
    return compileFunction(body, [], { filename: MAIN });
  } catch (error) {
    try {
      // A module may use `await` at its top level.
      if (/\bawait\b/.test(text)) {
        return compileFunction(`return (async () => {\n${body}\n})()`, [], { filename: MAIN, lineOffset: -1 });
      }
    } catch {
      // The error is then not about `await`.
    }
    compileFunction(text, [], { filename: MAIN }); // So that an unclosed brace is reported in the entrant's lines.
    throw error;
  }
}

function checkSyntax() {
  compile(scriptOf(MAIN));
}

function runProgram(module) {
  compile(scriptOf(MAIN)).call(module.exports);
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
    body = compile(scriptOf(MAIN, guarded), ending);
  } catch {
    body = compile(scriptOf(MAIN), ending);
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
  const lines = [];
  let quoted;
  for (const line of error.stack.replace(/\nRequire stack:(\n- .*)*/, "").split("\n")) {
    const frame = /^(\s+at (?:.*? \(|async )?)(bot\.[jt]s|entry\/.*):(\d+):(\d+)(\)?)$/.exec(line);
    if (frame) {
      const [, before, path, row, column, after] = frame;
      const place = sourcePlace(path, +row, +column);
      quoted ??= [`${path}:${place.line}`, place.text.slice(0, 200), ""];
      lines.push(`${before}${path}:${place.line}:${place.column}${after}`);
    } else if (!/^\s+at /.test(line)) {
      lines.push(line);
    }
  }
  return [...(quoted ?? []), ...lines, ""].join("\n");
}

module.exports = { checkSyntax, describe, loadFunction, runProgram };
