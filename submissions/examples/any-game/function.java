// tenguess: style=function
class Solution {
    public void findSecretWord(String[] words, Master master) {
        // Tries the legal guesses in order. Use the replies to do better.
        for (String guess : master.allowed()) {
            var reply = master.guess(guess);
            System.out.println(guess + " " + reply);
        }
    }
}
