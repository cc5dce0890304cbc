// tenguess: style=function
package main

import "strings"

func findSecretWord(words []string, master *Master) {
	var letter rune
	for reply := master.Clue(); strings.Contains(reply, "_"); reply = master.Guess(string(letter)) {
		mask := []rune(reply)
		var kept []string
		for _, word := range words {
			if fits([]rune(word), mask, letter) {
				kept = append(kept, word)
			}
		}
		words = kept
		letter = commonest(words, reply) // A cleverer choice here is the way up the leaderboard.
	}
}

// Whether the word has this letter in the same places as the mask.
func fits(word, mask []rune, letter rune) bool {
	same := len(word) == len(mask)
	for i := 0; same && i < len(word); i++ {
		same = (word[i] == letter) == (mask[i] == letter)
	}
	return same
}

// The letter that is in the most words, of those that the mask does not show.
func commonest(words []string, mask string) (best rune) {
	counts := map[rune]int{}
	for _, word := range words {
		for i, letter := range word {
			if strings.IndexRune(word, letter) == i && !strings.ContainsRune(mask, letter) {
				counts[letter]++
			}
		}
	}
	for letter, count := range counts {
		if count > counts[best] || count == counts[best] && letter < best {
			best = letter
		}
	}
	return best
}
