# tenguess: style=function
# words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
class Solution:
    def findSecretWord(self, words: List[str], master: "Master") -> None:
        # Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
        stack = [cell for cell in range(100) if (cell // 10 + cell % 10) % 2 == 0]
        shot = set()
        while stack:
            cell = stack.pop()
            if cell in shot:
                continue
            shot.add(cell)
            if master.guess(words[cell]) == "miss":
                continue
            # Try its neighbours next.
            if cell >= 10:
                stack.append(cell - 10)
            if cell < 90:
                stack.append(cell + 10)
            if cell % 10 > 0:
                stack.append(cell - 1)
            if cell % 10 < 9:
                stack.append(cell + 1)
