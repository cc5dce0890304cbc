// tenguess: style=function
class Solution {
    public void findSecretWord(String[] words, Master master) {
        // Tries the legal guesses in order. Use the replies to do better.
        // If the game lists none, this makes no move: write guesses as its rules say.
        for (String guess : master.allowed()) {
            var reply = master.guess(guess);
            System.out.println(guess + " " + reply);
        }
    }
}
