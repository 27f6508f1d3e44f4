package table_test

import (
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func TestWrapFillsLinesAndSplitsNoWord(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for text, want := range map[string]string{
		" ":                  "",
		" a \n $1 ":          "a $1\n",
		x(98) + " a b":       x(98) + " a\nb\n",
		x(99) + " a":         x(99) + "\na\n",
		"a " + x(150) + " b": "a\n" + x(150) + "\nb\n",
	} {
		if got := table.Wrap(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
