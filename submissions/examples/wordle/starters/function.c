// tenguess: style=function
enum { LONGEST = 64 };

// Stores the letters of a word, each as a number, and returns their count. In UTF-8, every byte of a letter but the
// first starts with the bits 10.
int letters(const char* word, unsigned* found) {
    int count = 0;
    for (const unsigned char* byte = (const unsigned char*)word; *byte; byte++) {
        if ((*byte & 0xC0) != 0x80) found[count++] = 0;
        found[count - 1] = found[count - 1] << 8 | *byte;
    }
    return count;
}

bool fits(const char* word, const char* secretWord, const char* reply) {
    unsigned guessed[LONGEST], secret[LONGEST];
    char marks[LONGEST] = "";
    int length = letters(word, guessed);
    letters(secretWord, secret);
    for (int i = 0; i < length; i++) {
        marks[i] = guessed[i] == secret[i] ? 'g' : '-';
        if (marks[i] == 'g') secret[i] = 0;
    }
    for (int i = 0; i < length; i++) {
        for (int j = 0; j < length && marks[i] == '-'; j++) {
            if (secret[j] == guessed[i]) marks[i] = 'y', secret[j] = 0;
        }
    }
    return strcmp(marks, reply) == 0;
}

void findSecretWord(char** words, int wordsSize, Master* master) {
    while (wordsSize > 0) {
        // A cleverer choice here, from masterAllowed(master, &size), is the way up the leaderboard.
        char* word = words[0];
        const char* reply = guess(master, word);
        // Keep the other words that would have given the same reply.
        int kept = 0;
        for (int i = 1; i < wordsSize; i++) {
            if (fits(word, words[i], reply)) words[kept++] = words[i];
        }
        wordsSize = kept;
    }
}
