package main

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/internal/research/paper"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := []*cobra.Command{newRootCommand(paper.Published())}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if !commands[0].HasExample() {
			t.Errorf("%s has none", commands[0].CommandPath())
		}
	}
}
