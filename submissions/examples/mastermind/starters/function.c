// tenguess: style=function
bool fits(const char* code, const char* secret, const char* reply) {
    int exact = 0, shared = 0, unmatched[128] = {0};
    for (int i = 0; code[i]; i++) unmatched[(int)secret[i]]++;
    for (int i = 0; code[i]; i++) {
        exact += code[i] == secret[i];
        shared += unmatched[(int)code[i]]-- > 0;
    }
    char pegs[32];
    sprintf(pegs, "%d %d", exact, shared - exact);
    return strcmp(pegs, reply) == 0;
}

void findSecretWord(char** words, int wordsSize, Master* master) {
    while (wordsSize > 0) {
        char* code = words[0];  // A cleverer choice here is the way up the leaderboard.
        const char* reply = guess(master, code);
        // Keep the other codes that would have given the same reply.
        int kept = 0;
        for (int i = 1; i < wordsSize; i++) {
            if (fits(code, words[i], reply)) words[kept++] = words[i];
        }
        wordsSize = kept;
    }
}
