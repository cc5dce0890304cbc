// tenguess: style=args
// Started for each move, as in: bot.ts 6 XBZ 1P 2E 4P 6E. It prints one letter. Standard error is the log.
import * as fs from "fs";

const [length, missed, ...revealed] = process.argv.slice(2).map((argument) => argument.toLowerCase());
const mask: string[] = Array(Number(length)).fill("_");
for (const place of revealed) mask[parseInt(place) - 1] = place.at(-1)!;
const named = missed + mask.join("");

// Keep the words that have the revealed letters, and no named letter in a blank.
const fits = new RegExp(`^${mask.join("").replaceAll("_", `[^${named}\n]`)}$`, "gm");
const words = fs.readFileSync("wordlist.txt", "utf8").match(fits)!;

// Name the letter that is in the most words. A cleverer choice here is the way up the leaderboard.
const letters = [..."abcdefghijklmnopqrstuvwxyz"].filter((letter) => !named.includes(letter));
const counts = letters.map((letter) => words.filter((word) => word.includes(letter)).length);
console.log(letters[counts.indexOf(Math.max(...counts))]);
