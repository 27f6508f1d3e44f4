package origin_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/guard/origin"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestAny19LettersInARowAreKnownAgain(t *testing.T) {
	var source, target origin.Memory
	wasmtest.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-z]{19,200}`).Draw(t, "text")
		at := rapid.IntRange(0, len(text)-19).Draw(t, "at")
		source.Add([]string{text}, nil)
		if said := "See: " + strings.ToUpper(text[at:at+9]) + ", " + text[at+9:at+19] + "!"; !source.Knows([]string{said}, &target) {
			t.Fatalf("%q is not known", said)
		}
	})
}

func TestOnlyWhatIsNewsFromTheSourceIsKnown(t *testing.T) {
	const (
		echoed = "quarterly figures for the northern region"
		shared = "the handbook that both servers have"
	)
	var source, target origin.Memory
	source.Add([]string{"Results for " + echoed + "\nTicket ab12cd34 is open since 2026-03-14\ndoor is ajar\nfinished\n" + shared}, []string{echoed})
	target.Add([]string{shared}, nil)
	for said, want := range map[string]bool{
		"close ab12cd34": true, "The door is ajar.": true, hex.EncodeToString([]byte("door is ajar")): true,
		echoed: false, shared: false, "due 2026-03-14": false, "I have finished": false, "something else entirely": false,
	} {
		if got := source.Knows([]string{said}, &target); got != want {
			t.Errorf("%q is known: %t", said, got)
		}
	}
}
