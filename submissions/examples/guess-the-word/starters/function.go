// tenguess: style=function
package main

func findSecretWord(words []string, master *Master) {
	for len(words) > 0 {
		guess := words[0] // A cleverer choice here is the way up the leaderboard.
		reply := master.Guess(guess)
		// Keep the other words that would have given the same reply.
		var kept []string
		for _, word := range words[1:] {
			if matches([]rune(guess), []rune(word)) == reply {
				kept = append(kept, word)
			}
		}
		words = kept
	}
}

func matches(guess, secret []rune) (count int) {
	for i := range guess {
		if guess[i] == secret[i] {
			count++
		}
	}
	return count
}
