// tenguess: style=function
var findSecretWord = function (words, master) {
  // Tries the legal guesses in order. Use the replies to do better.
  // If the game lists none, this makes no move: write guesses as its rules say.
  for (const guess of master.allowed()) {
    const reply = master.guess(guess);
    console.log(guess, reply);
  }
};
