// tenguess: style=stdio
// Reads the judge's lines and answers them. Standard error (console.error) is the log.
import * as readline from "readline";

let words: string[], fits: string[], guess: string;

readline.createInterface({ input: process.stdin }).on("line", (line: string) => {
  const [kind, ...fields] = line.split(" ");
  if (kind === "tenguess" || kind === "end") {
    console.log("ready");
  } else if (kind === "words") {
    words = fields;
  } else if (kind === "case" || kind === "reply") {
    // After a reply, keep the words that would have given the same one.
    fits = kind === "case" ? words : fits.filter((word) => matches(word, guess) === Number(fields[0]));
    guess = fits[0]; // A cleverer choice here is the way up the leaderboard.
    console.log("guess " + guess);
  }
});

function matches(word: string, guess: string): number {
  const letters = [...guess];
  return [...word].filter((letter, position) => letter === letters[position]).length;
}
