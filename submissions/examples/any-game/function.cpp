// tenguess: style=function
class Solution {
public:
    void findSecretWord(vector<string>& words, Master& master) {
        // Tries the legal guesses in order. Use the replies to do better.
        for (const string& guess : master.allowed()) {
            auto reply = master.guess(guess);
            cout << guess << " " << reply << "\n";
        }
    }
};
