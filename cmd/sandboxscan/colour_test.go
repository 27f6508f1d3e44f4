package main

import (
	"testing"
)

func TestColourCanBeTurnedOff(t *testing.T) {
	for _, c := range []struct {
		noColor, term string
		want          bool
	}{{"", "xterm", true}, {"1", "xterm", false}, {"", "dumb", false}} {
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("TERM", c.term)
		if terminalTakesColour() != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}
