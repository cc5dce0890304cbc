// tenguess: style=function
class Solution {
public:
    void findSecretWord(vector<string>& words, Master& master) {
        // Tries the legal guesses in order. Use the replies to do better.
        // If the game lists none, this makes no move: write guesses as its rules say.
        for (const string& guess : master.allowed()) {
            auto reply = master.guess(guess);
            cout << guess << " " << reply << "\n";
        }
    }
};
