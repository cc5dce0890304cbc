// tenguess: style=function
package main

func findSecretWord(words []string, master *Master) {
	for len(words) > 0 {
		guess := words[0] // A cleverer choice here, from master.Allowed(), is the way up the leaderboard.
		reply := master.Guess(guess)
		// Keep the other words that would have given the same reply.
		var kept []string
		for _, word := range words[1:] {
			if marks([]rune(guess), []rune(word)) == reply {
				kept = append(kept, word)
			}
		}
		words = kept
	}
}

func marks(guess, secret []rune) string {
	reply := make([]byte, len(guess))
	for i := range guess {
		reply[i] = '-'
		if guess[i] == secret[i] {
			reply[i], secret[i] = 'g', 0
		}
	}
	for i := range guess {
		for j := range secret {
			if reply[i] == '-' && secret[j] == guess[i] {
				reply[i], secret[j] = 'y', 0
			}
		}
	}
	return string(reply)
}
