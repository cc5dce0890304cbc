# tenguess: style=function
class Solution:
    def findSecretWord(self, words: List[str], master: "Master") -> None:
        # Tries the legal guesses in order. Use the replies to do better.
        for guess in master.allowed():
            reply = master.guess(guess)
            print(guess, reply)
