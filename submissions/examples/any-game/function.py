# tenguess: style=function
class Solution:
    def findSecretWord(self, words: List[str], master: "Master") -> None:
        # Tries the legal guesses in order. Use the replies to do better.
        # If the game lists none, this makes no move: write guesses as its rules say.
        for guess in master.allowed():
            reply = master.guess(guess)
            print(guess, reply)
