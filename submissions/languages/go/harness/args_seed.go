// Seeds math/rand for one move. The imports have names that the bot's own declarations will not clash with.
package main

import (
	tenguessRand "math/rand"
	tenguessOS "os"
	tenguessStrconv "strconv"
)

// A variable, in the file that comes first, is set before the bot's own. An init function would run after them.
var _ = func() bool {
	seed, _ := tenguessStrconv.ParseInt(tenguessOS.Getenv("TENGUESS_SEED"), 10, 64)
	tenguessRand.Seed(seed)
	return true
}()
