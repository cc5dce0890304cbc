// Runs a JavaScript bot, inside the sandbox. Nothing it says is trusted.
//
// In the function style it speaks the line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, on the bot's
// behalf. In the stdio style it only seeds the bot and tidies its errors.
"use strict";

const { inspect } = require("util");
const { read, say, splitOnce } = require("./channel.js");
const { describe, loadFunction, runProgram } = require("./loading.js");
const { prepare, seed, writeAll } = require("./surroundings.js");

// A bot in sloppy mode may assign to any global.
const { process, setImmediate } = globalThis;
const exit = process.exit.bind(process);

const LONGEST_GUESS = 200;
const MOST_LATE_GUESSES = 1000;

// Unwinds a bot that guesses after its case has ended. JavaScript has nothing that `catch` lets through.
const CASE_OVER = Object.freeze({ message: "The case is over." });

// `text` as the channel can carry it. What this changes was in no list before, and is in none after.
function oneLine(text) {
  return text.slice(0, LONGEST_GUESS).replace(/[\r\n]/g, "\ufffd");
}

// The Master only passes messages on: the secret and the count of guesses are outside.
function newCase(parse, allowed, limit, clue) {
  let lateGuesses = 0;
  const guess = (word) => {
    if (current.over) {
      if (++lateGuesses > MOST_LATE_GUESSES) exit(0); // The bot swallows CASE_OVER, and would spin until it is stopped.
      throw CASE_OVER;
    }
    const isString = typeof word === "string" || word instanceof String;
    say(isString ? `guess ${oneLine(word)}` : `invalid ${oneLine(inspect(word, { breakLength: Infinity }))}`);
    const [kind, rest] = read();
    if (kind !== "end") return parse(rest);
    current.over = true;
    const reply = splitOnce(rest)[1];
    if (reply === undefined) throw CASE_OVER;
    return parse(reply);
  };
  const current = { over: false, master: { guess, allowed: () => allowed.slice(), limit: () => limit, clue: () => clue } };
  return current;
}

async function serve(module) {
  const newBot = await loadFunction(module);
  let parse;
  let words = [];
  let allowed = words;
  for (;;) {
    const [kind, rest] = read();
    if (kind === "case") {
      const [caseSeed, setting] = splitOnce(rest);
      const [limit, clue = ""] = splitOnce(setting);
      const current = newCase(parse, allowed, +limit, clue);
      seed(+caseSeed);
      try {
        await newBot()(words.slice(), current.master);
      } catch (error) {
        // Many solutions run on after the hit and fail on an empty list. A reload for each would use up the bank.
        if (!current.over) throw error;
        if (error !== CASE_OVER) writeAll(2, describe(error));
      }
      // The bot may have started an async function without waiting for it.
      if (!current.over) await new Promise(setImmediate);
      if (!current.over) {
        current.over = true;
        say("pass");
        read();
      }
      say("ready");
    } else if (kind === "words") {
      words = allowed = rest.split(" ");
    } else if (kind === "allowed") {
      allowed = rest.split(" ");
    } else if (kind === "tenguess") {
      parse = rest.endsWith(" integer") ? Number : String;
      say("ready");
    }
  }
}

function die(error) {
  if (error === CASE_OVER) return;
  writeAll(2, describe(error));
  exit(1);
}

const isStdio = process.argv[2] === "stdio";
process.on("uncaughtException", die);
process.on("unhandledRejection", (error) => {
  throw error;
});
if (isStdio) {
  runProgram(prepare(true));
} else {
  serve(prepare(false)).catch(die);
}
