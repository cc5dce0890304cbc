// tenguess: style=function
void findSecretWord(char** words, int wordsSize, Master* master) {
    // Tries the legal guesses in order. Use the replies to do better.
    // If the game lists none, this makes no move: write guesses as its rules say.
    int size;
    char** allowed = masterAllowed(master, &size);
    for (int i = 0; i < size; i++) {
        guess(master, allowed[i]);  // It returns an int or a string, as the game's rules say.
    }
}
