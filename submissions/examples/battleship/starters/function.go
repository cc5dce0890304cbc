// tenguess: style=function
package main

// words has the 100 cells row by row, so cell 23 is in row 2 and column 3, counted from 0.
func findSecretWord(words []string, master *Master) {
	var stack []int
	var shot [100]bool
	// Every ship covers a dark cell of a chessboard. A cleverer order is the way up the leaderboard.
	for cell := range words {
		if (cell/10+cell%10)%2 == 0 {
			stack = append(stack, cell)
		}
	}
	for len(stack) > 0 {
		cell := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if shot[cell] {
			continue
		}
		shot[cell] = true
		if master.Guess(words[cell]) == "miss" {
			continue
		}
		// Try its neighbours next.
		if cell >= 10 {
			stack = append(stack, cell-10)
		}
		if cell < 90 {
			stack = append(stack, cell+10)
		}
		if cell%10 > 0 {
			stack = append(stack, cell-1)
		}
		if cell%10 < 9 {
			stack = append(stack, cell+1)
		}
	}
}
