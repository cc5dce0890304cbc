// tenguess: style=function
int matches(const char* a, const char* b) {
    int count = 0;
    for (int i = 0; a[i] && b[i]; i++) count += a[i] == b[i];
    return count;
}

void findSecretWord(char** words, int wordsSize, Master* master) {
    while (wordsSize > 0) {
        char* word = words[0];  // A cleverer choice here is the way up the leaderboard.
        int reply = guess(master, word);
        if (reply == matches(word, word)) return;
        // Keep the words that would have given the same reply.
        int kept = 0;
        for (int i = 0; i < wordsSize; i++) {
            if (matches(words[i], word) == reply) words[kept++] = words[i];
        }
        wordsSize = kept;
    }
}
