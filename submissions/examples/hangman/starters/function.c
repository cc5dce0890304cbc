// tenguess: style=function
enum { LONGEST = 64, MOST_LETTERS = 1 << 16 };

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

// The letter that is in the most words, of those that the mask does not show.
unsigned commonest(char** words, int wordsSize, const unsigned* mask) {
    static unsigned seen[MOST_LETTERS];
    static int counts[MOST_LETTERS], lastWord[MOST_LETTERS];
    int seenSize = 0, best = 0;
    for (int i = 0; i < wordsSize; i++) {
        unsigned word[LONGEST];
        for (int at = letters(words[i], word); at--;) {
            if (mask[at] != '_') continue;
            int k = 0;
            while (k < seenSize && seen[k] != word[at]) k++;
            if (k == seenSize) seen[seenSize++] = word[at], counts[k] = 0, lastWord[k] = -1;
            counts[k] += lastWord[k] != i;
            lastWord[k] = i;
        }
    }
    for (int k = 1; k < seenSize; k++) {
        if (counts[k] > counts[best] || (counts[k] == counts[best] && seen[k] < seen[best])) best = k;
    }
    return seen[best];
}

void findSecretWord(char** words, int wordsSize, Master* master) {
    const char* reply = masterClue(master);
    unsigned mask[LONGEST], word[LONGEST], letter = 0;
    while (strchr(reply, '_')) {
        // Keep the words that have the last letter in the same places.
        int length = letters(reply, mask), kept = 0;
        for (int i = 0; i < wordsSize; i++) {
            bool fits = letters(words[i], word) == length;
            for (int at = 0; fits && at < length; at++) fits = (word[at] == letter) == (mask[at] == letter);
            if (fits) words[kept++] = words[i];
        }
        wordsSize = kept;
        letter = commonest(words, wordsSize, mask);  // A cleverer choice here is the way up the leaderboard.
        char text[5] = "", *start = text + 4;
        for (unsigned rest = letter; rest; rest >>= 8) *--start = rest & 0xFF;
        reply = guess(master, start);
    }
}
