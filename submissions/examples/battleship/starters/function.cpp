// tenguess: style=function
// words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
class Solution {
public:
    void findSecretWord(vector<string>& words, Master& master) {
        vector<int> stack;
        set<int> shot;
        // Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
        for (int cell = 0; cell < 100; cell++) {
            if ((cell / 10 + cell % 10) % 2 == 0) stack.push_back(cell);
        }
        while (!stack.empty()) {
            int cell = stack.back();
            stack.pop_back();
            if (!shot.insert(cell).second) continue;
            string reply = master.guess(words[cell]);
            if (reply == "miss") continue;
            // Try its neighbours next.
            if (cell >= 10) stack.push_back(cell - 10);
            if (cell < 90) stack.push_back(cell + 10);
            if (cell % 10 > 0) stack.push_back(cell - 1);
            if (cell % 10 < 9) stack.push_back(cell + 1);
        }
    }
};
