// tenguess: style=function
function findSecretWord(words: string[], master: Master): void {
  while (words.length > 0) {
    const guess = words[0]; // A cleverer choice here is the way up the leaderboard.
    const reply = master.guess(guess);
    if (reply === [...guess].length) return;
    // Keep the words that would have given the same reply.
    words = words.filter((word) => matches(word, guess) === reply);
  }
}

function matches(word: string, guess: string): number {
  const letters = [...guess];
  return [...word].filter((letter, position) => letter === letters[position]).length;
}
