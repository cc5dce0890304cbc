// Package tenguess speaks the line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, on the bot's behalf.
// Nothing it says is trusted. build.sh adds the type Reply, which is int or string.
package tenguess

import (
	"bufio"
	"fmt"
	"math/rand"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
)

const (
	longestGuess = 800 // In bytes: more than any word has, and less than a line may.
	stackBytes   = 64 << 20
	mostFrames   = 40
)

var (
	input   = bufio.NewReader(os.NewFile(3, "judge"))
	output  = os.NewFile(4, "judge")
	channel sync.Mutex
	// What this changes was in no list before, and is in none after.
	oneLine = strings.NewReplacer("\n", "\xff", "\r", "\xff")

	words, allowed []string
	limit          int
	clue           string
	inCase         bool
	serving        bool
)

// Master only passes messages on: the secret and the count of guesses are outside.
type Master struct{}

// Guess ends the calling goroutine if the case is over, which `recover` cannot stop.
func (Master) Guess(word string) (reply Reply) {
	if !serving {
		panic("Master.Guess was called before findSecretWord, while the bot was loading.")
	}
	channel.Lock()
	defer channel.Unlock()
	if !inCase {
		runtime.Goexit()
	}
	if len(word) > longestGuess {
		word = word[:longestGuess]
	}
	say("guess " + oneLine.Replace(word))
	kind, text := receive()
	if kind == "end" {
		inCase = false
		var answered bool
		if _, text, answered = strings.Cut(text, " "); !answered {
			runtime.Goexit()
		}
	}
	switch typed := any(&reply).(type) {
	case *int:
		*typed, _ = strconv.Atoi(text)
	case *string:
		*typed = text
	}
	return reply
}

func (Master) Allowed() []string { return append([]string(nil), allowed...) }
func (Master) Limit() int        { return limit }
func (Master) Clue() string      { return clue }

// KeepSeed takes the place of rand.Seed with a seed from the clock.
func KeepSeed(func(int64), int64) {}

// CaseSource takes the place of rand.NewSource with a seed from the clock. Even a global one follows each case's seed.
func CaseSource(func(int64) rand.Source, int64) rand.Source { return caseSource{} }

type caseSource struct{}

func (caseSource) Int63() int64 { return rand.Int63() }
func (caseSource) Seed(int64)   {}

func Serve(play func([]string)) {
	serving = true
	debug.SetMaxStack(stackBytes)
	for {
		switch kind, rest := receive(); kind {
		case "case":
			playCase(play, rest)
		case "words":
			words = strings.Split(rest, " ")
			allowed = words
		case "allowed":
			allowed = strings.Split(rest, " ")
		case "tenguess":
			say("ready")
		}
	}
}

func playCase(play func([]string), line string) {
	fields := append(strings.SplitN(line, " ", 3), "")
	seed, _ := strconv.ParseInt(fields[0], 10, 64)
	rand.Seed(seed)
	limit, _ = strconv.Atoi(fields[1])
	clue, inCase = fields[2], true
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer reportPanic()
		play(append([]string(nil), words...))
	}()
	<-done
	channel.Lock()
	defer channel.Unlock()
	if inCase {
		inCase = false
		say("pass")
		receive()
	}
	say("ready")
}

// Many solutions run on after the hit and fail on an empty list. That is logged, and costs no reload.
func reportPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "panic:", cause)
	callers := make([]uintptr, mostFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		isBots := frame.File == "bot.go" || strings.HasPrefix(frame.File, "entry/")
		if isBots && !strings.Contains(frame.Function, "tenguess") && !strings.HasSuffix(frame.File, "0_glue.go") {
			fmt.Fprintf(os.Stderr, "    at %s:%d\n", frame.File, frame.Line)
		}
	}
	if inCase {
		os.Exit(2)
	}
}

func receive() (kind, rest string) {
	line, err := input.ReadString('\n')
	if err != nil {
		os.Exit(0)
	}
	kind, rest, _ = strings.Cut(line[:len(line)-1], " ")
	return kind, rest
}

func say(line string) {
	output.WriteString(line + "\n")
}
