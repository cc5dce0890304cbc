// tenguess: style=function
// words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
import java.util.*;

class Solution {
    public void findSecretWord(String[] words, Master master) {
        Deque<Integer> stack = new ArrayDeque<>();
        Set<Integer> shot = new HashSet<>();
        // Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
        for (int cell = 0; cell < 100; cell++) {
            if ((cell / 10 + cell % 10) % 2 == 0) stack.push(cell);
        }
        while (!stack.isEmpty()) {
            int cell = stack.pop();
            if (!shot.add(cell)) continue;
            String reply = master.guess(words[cell]);
            if (reply.equals("miss")) continue;
            // Try its neighbours next.
            if (cell >= 10) stack.push(cell - 10);
            if (cell < 90) stack.push(cell + 10);
            if (cell % 10 > 0) stack.push(cell - 1);
            if (cell % 10 < 9) stack.push(cell + 1);
        }
    }
}
