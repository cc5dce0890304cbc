// tenguess: style=function
function findSecretWord(words: string[], master: Master): void {
  let mask = [...master.clue()];
  const named = new Set<string>();
  let fitting = words.map((word) => [...word]).filter((word) => word.length === mask.length);
  while (mask.includes("_")) {
    const counts = new Map<string, number>();
    for (const word of fitting) {
      for (const letter of new Set(word)) {
        if (!named.has(letter)) counts.set(letter, (counts.get(letter) ?? 0) + 1);
      }
    }
    // Name the letter that is in the most words. A cleverer choice here is the way up the leaderboard.
    const [letter] = [...counts.keys()].sort(
      (a, b) => counts.get(b)! - counts.get(a)! || a.codePointAt(0)! - b.codePointAt(0)!,
    );
    named.add(letter);
    mask = [...master.guess(letter)];
    // Keep the words that have this letter in the same places.
    fitting = fitting.filter((word) => word.every((own, position) => (own === letter) === (mask[position] === letter)));
  }
}
