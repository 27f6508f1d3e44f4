package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Result is what the analysis found. Sites are as in [program.Program].
type Result struct {
	// Incomplete, if not empty, says why it stopped early. The rest then holds what it had found.
	Incomplete  string
	Inputs      []*Input
	Routes      []Route
	Accesses    []*Access
	Comparisons []Comparison
	// Sockets are the sites of calls that use one.
	Sockets []int
	// Dates are those that the code makes from their parts. One that is not constant is 0.
	Dates []time.Time
}

// An Input is an input that the code reads.
type Input struct {
	Kind InputKind
	// Name is that of a variable, a file or a flag, if it is a literal. If not,
	// Pieces are the literals that go into it, and Asked says that an argument or stdin does.
	Name   string
	Pieces []string
	Asked  bool
	Site   int
	// Numeric says that a number is parsed from it.
	Numeric bool
	// Own is false for an input that Go sets up for every tool, until the tool gets at it.
	Own bool
}

var placeholder = regexp.MustCompile(`%[sv]|\$\{?\w+\}?`)

// Parts returns the name, or those of its pieces that say something, without placeholders.
func (s *Input) Parts() (parts []string) {
	const shortest = 3
	if s.Name != "" {
		return []string{s.Name}
	}
	for _, piece := range s.Pieces {
		parts = append(parts, placeholder.Split(piece, -1)...)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortest })
}

func (s *Input) String() string {
	switch parts := s.Parts(); {
	case s.Name != "":
		return fmt.Sprintf("the %s %s", s.Kind, s.Name)
	case s.Kind == Stdin:
		return string(s.Kind)
	case s.Kind != Variable && s.Kind != File:
		return "the " + string(s.Kind)
	case s.Asked:
		return fmt.Sprintf("a %s that an input names", s.Kind)
	case len(parts) > 0:
		return fmt.Sprintf("a %s named from %s", s.Kind, strings.Join(parts, ", "))
	}
	return fmt.Sprintf("a %s whose name is computed", s.Kind)
}

// An InputKind is a kind of input.
type InputKind string

// The kinds.
const (
	Variable    InputKind = "variable"
	Environment InputKind = "environment" // all of it
	File        InputKind = "file"
	Argument    InputKind = "arguments"
	Flag        InputKind = "flag"
	Stdin       InputKind = "stdin"
	Clock       InputKind = "clock"
)

// An Outlet is a way out of the tool.
type Outlet string

// The sinks.
const (
	Output   Outlet = "output"
	Path     Outlet = "path"
	ExitCode Outlet = "exit"
)

// Describe returns the sink as words in a sentence.
func (s Outlet) Describe() string {
	return map[Outlet]string{Output: "stdout or stderr", Path: "a path that the tool asks for", ExitCode: "the exit code"}[s]
}

// A Route is the first way found from a source to a kind of sink.
type Route struct {
	Input  *Input
	Outlet Outlet
	Site   int
	// Calls lead from where the tool starts to the function that writes.
	Calls []string
}

// An Access is a call that names a path. All that is known of it is in Pieces.
type Access struct {
	Input
	Writes bool
}

// A Comparison is a constant that an input meets: a Text or, if that is empty, a Number.
type Comparison struct {
	Input  *Input
	Site   int
	Text   string
	Number int64
}
