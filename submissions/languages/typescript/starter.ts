// tenguess: style=stdio
// Plays any game, by trying the legal guesses in order. Standard error is the log.
import * as readline from "readline";

let allowed: string[] = [];
let turn = 0;

readline.createInterface({ input: process.stdin }).on("line", (line: string) => {
  const [kind, ...fields] = line.split(" ");
  if (kind === "tenguess" || kind === "end") {
    console.log("ready");
  } else if (kind === "words" || kind === "allowed") {
    allowed = fields;
  } else if (kind === "case" || kind === "reply") {
    turn = kind === "case" ? 0 : turn + 1;
    console.log("guess " + allowed[turn % allowed.length]);
  }
});
