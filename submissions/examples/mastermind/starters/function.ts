// tenguess: style=function
function findSecretWord(words: string[], master: Master): void {
  while (words.length > 0) {
    const guess = words[0]; // A cleverer choice here is the way up the leaderboard.
    const reply = master.guess(guess);
    // Keep the other codes that would have given the same reply.
    words = words.filter((code) => code !== guess && pegs([...guess], [...code]) === reply);
  }
}

function pegs(guess: string[], secret: string[]): string {
  const count = (code: string[], colour: string) => code.filter((peg) => peg === colour).length;
  const exact = guess.filter((peg, position) => peg === secret[position]).length;
  let shared = 0;
  for (const colour of new Set(guess)) shared += Math.min(count(guess, colour), count(secret, colour));
  return `${exact} ${shared - exact}`;
}
