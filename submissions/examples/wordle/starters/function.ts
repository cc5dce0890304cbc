// tenguess: style=function
function findSecretWord(words: string[], master: Master): void {
  while (words.length > 0) {
    const guess = words[0]; // A cleverer choice here, from master.allowed(), is the way up the leaderboard.
    const reply = master.guess(guess);
    // Keep the other words that would have given the same reply.
    words = words.filter((word) => word !== guess && marks([...guess], [...word]) === reply);
  }
}

function marks(guess: string[], secret: string[]): string {
  const unmatched = secret.filter((letter, position) => letter !== guess[position]);
  let reply = "";
  for (const [position, letter] of guess.entries()) {
    if (letter === secret[position]) {
      reply += "g";
    } else if (unmatched.includes(letter)) {
      unmatched.splice(unmatched.indexOf(letter), 1);
      reply += "y";
    } else {
      reply += "-";
    }
  }
  return reply;
}
