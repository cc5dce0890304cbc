// tenguess: style=function
package main

import "fmt"

func findSecretWord(words []string, master *Master) {
	for len(words) > 0 {
		guess := words[0] // A cleverer choice here is the way up the leaderboard.
		reply := master.Guess(guess)
		// Keep the other codes that would have given the same reply.
		var kept []string
		for _, word := range words[1:] {
			if pegs([]rune(guess), []rune(word)) == reply {
				kept = append(kept, word)
			}
		}
		words = kept
	}
}

func pegs(guess, secret []rune) string {
	var unmatched [128]int
	for _, colour := range secret {
		unmatched[colour]++
	}
	exact, shared := 0, 0
	for i, colour := range guess {
		if colour == secret[i] {
			exact++
		}
		if unmatched[colour] > 0 {
			unmatched[colour]--
			shared++
		}
	}
	return fmt.Sprint(exact, shared-exact)
}
