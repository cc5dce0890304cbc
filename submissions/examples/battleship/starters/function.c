// tenguess: style=function
// words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
void findSecretWord(char** words, int wordsSize, Master* master) {
    int stack[500], size = 0;
    bool shot[100] = {false};
    // Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
    for (int cell = 0; cell < wordsSize; cell++) {
        if ((cell / 10 + cell % 10) % 2 == 0) stack[size++] = cell;
    }
    while (size > 0) {
        int cell = stack[--size];
        if (shot[cell]) continue;
        shot[cell] = true;
        if (strcmp(guess(master, words[cell]), "miss") == 0) continue;
        // Try its neighbours next.
        if (cell >= 10) stack[size++] = cell - 10;
        if (cell < 90) stack[size++] = cell + 10;
        if (cell % 10 > 0) stack[size++] = cell - 1;
        if (cell % 10 < 9) stack[size++] = cell + 1;
    }
}
