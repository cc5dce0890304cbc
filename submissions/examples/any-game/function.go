// tenguess: style=function
package main

import "fmt"

func findSecretWord(words []string, master *Master) {
	// Tries the legal guesses in order. Use the replies to do better.
	// If the game lists none, this makes no move: write guesses as its rules say.
	for _, guess := range master.Allowed() {
		reply := master.Guess(guess)
		fmt.Println(guess, reply)
	}
}
