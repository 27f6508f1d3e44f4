// Package sandboxed starts a server for real use, in the sandbox that suits it,
// with only what a policy grants.
package sandboxed

import (
	"io"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Process runs until its context ends. The caller reads both of its outputs to their end.
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr io.ReadCloser
	// Isolation names each measure that was applied.
	Isolation []string
	Wait      func() sandboxscan.Ending
	// Warnings are about grants that are likely not what the user meant.
	Warnings []string
}

// Options say what a server must not reach. Paths are real.
type Options struct {
	// Hide are files that it never sees, and Others the folders that any server is granted.
	Hide, Others []string
	// Pinned, if set, is the code to run, whatever is on the disk.
	Pinned digest.Tree
	// Denied is told what the sandbox refused, in words that may be the server's.
	Denied func(what string)
}

// environment is the server's own variables, over some that it may set and under some that it may not.
func environment(server policy.Server, home string, fixed ...sandboxscan.Variable) sandboxscan.World {
	world := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "HOME", Value: home}, {Name: "LANG", Value: "C.UTF-8"}}}
	worlds.Set(&world, slices.Concat(server.Env, fixed)...)
	return world
}
