// tenguess: style=function
// words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
var findSecretWord = function (words, master) {
  // Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
  const stack = [...words.keys()].filter((cell) => (Math.floor(cell / 10) + (cell % 10)) % 2 === 0);
  const shot = new Set();
  while (stack.length > 0) {
    const cell = stack.pop();
    if (shot.has(cell)) continue;
    shot.add(cell);
    if (master.guess(words[cell]) === "miss") continue;
    // Try its neighbours next.
    if (cell >= 10) stack.push(cell - 10);
    if (cell < 90) stack.push(cell + 10);
    if (cell % 10 > 0) stack.push(cell - 1);
    if (cell % 10 < 9) stack.push(cell + 1);
  }
};
