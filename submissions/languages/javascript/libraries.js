// Plays only where the libraries that entrants are promised are installed.
var findSecretWord = function (words, master) {
  master.guess(new Queue([_.first(words)]).front());
};
