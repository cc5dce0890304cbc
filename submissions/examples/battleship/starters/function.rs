// tenguess: style=function
// words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
impl Solution {
    pub fn find_secret_word(words: Vec<String>, master: &Master) {
        // Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
        let mut stack: Vec<usize> = (0..100).filter(|cell| (cell / 10 + cell % 10) % 2 == 0).collect();
        let mut shot = [false; 100];
        while let Some(cell) = stack.pop() {
            if shot[cell] { continue; }
            shot[cell] = true;
            if master.guess(words[cell].clone()) == "miss" { continue; }
            // Try its neighbours next.
            if cell >= 10 { stack.push(cell - 10); }
            if cell < 90 { stack.push(cell + 10); }
            if cell % 10 > 0 { stack.push(cell - 1); }
            if cell % 10 < 9 { stack.push(cell + 1); }
        }
    }
}
