package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Result is what the analysis found. A site is the offset of an instruction in the file.
// Detectors share a result, so nothing may change it.
type Result struct {
	// Incomplete, if not empty, says why it stopped early. The rest then holds what it had found.
	Incomplete string
	// Partial says that only variables, files and sockets were followed to the end. Other inputs, and
	// comparisons and dates, may be missing.
	Partial bool
	// Steps is the work that it took.
	Steps       int
	Inputs      []*Input
	Routes      []Route
	Accesses    []*Access
	Comparisons []Comparison
	// Sockets are the sites of calls that use a socket.
	Sockets []int
	// Dates are those that the code builds, as with time.Date. A part that is not constant is 0.
	Dates []time.Time
}

// add adds what another analysis of the program found, without repeats.
func (r *Result) add(other *Result) {
	own := func(input *Input) *Input {
		i := slices.IndexFunc(r.Inputs, input.isSame)
		if i < 0 {
			i, r.Inputs = len(r.Inputs), append(r.Inputs, input)
		}
		r.Inputs[i].Numeric, r.Inputs[i].Own = r.Inputs[i].Numeric || input.Numeric, r.Inputs[i].Own || input.Own
		return r.Inputs[i]
	}
	for _, input := range other.Inputs {
		own(input)
	}
	for _, route := range other.Routes {
		route.Input = own(route.Input)
		if !slices.ContainsFunc(r.Routes, func(old Route) bool { return old.Input == route.Input && old.Outlet == route.Outlet }) {
			r.Routes = append(r.Routes, route)
		}
	}
	for _, access := range other.Accesses {
		if !slices.ContainsFunc(r.Accesses, func(old *Access) bool { return old.Writes == access.Writes && old.isSame(&access.Input) }) {
			r.Accesses = append(r.Accesses, access)
		}
	}
	for _, comparison := range other.Comparisons {
		comparison.Input = own(comparison.Input)
		r.Comparisons = appendMissing(r.Comparisons, comparison)
	}
	r.Sockets, r.Dates = appendMissing(r.Sockets, other.Sockets...), appendMissing(r.Dates, other.Dates...)
}

func appendMissing[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// An Input is something that the code reads from outside.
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
	// Own says that the tool's own code uses it. Go sets up stdin and the arguments for every tool.
	Own bool
}

func (in *Input) isSame(other *Input) bool {
	return in.Kind == other.Kind && in.Name == other.Name &&
		(in.Name != "" || in.Kind == Environment || in.Site == other.Site && in.Asked == other.Asked && slices.Equal(in.Pieces, other.Pieces))
}

var placeholder = regexp.MustCompile(`%[sv]|\$\{?\w+\}?`)

// Parts returns the name or, if that is computed, the fixed text in its pieces: "%s_KEY" gives "_KEY".
func (in *Input) Parts() (parts []string) {
	const shortest = 3
	if in.Name != "" {
		return []string{in.Name}
	}
	for _, piece := range in.Pieces {
		parts = append(parts, placeholder.Split(piece, -1)...)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortest })
}

func (in *Input) String() string {
	switch parts := in.Parts(); {
	case in.Name != "":
		return fmt.Sprintf("the %s %s", in.Kind, in.Name)
	case in.Kind == Stdin:
		return string(in.Kind)
	case in.Kind != Variable && in.Kind != File:
		return "the " + string(in.Kind)
	case in.Asked:
		return fmt.Sprintf("a %s that an input names", in.Kind)
	case len(parts) > 0:
		return fmt.Sprintf("a %s named from %s", in.Kind, strings.Join(parts, ", "))
	}
	return fmt.Sprintf("a %s whose name is computed", in.Kind)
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

func (k InputKind) couldBeSecret() bool { return k == Variable || k == Environment || k == File }

// An Outlet is a way out of the tool.
type Outlet string

// The outlets.
const (
	Output   Outlet = "output"
	Path     Outlet = "path"
	ExitCode Outlet = "exit"
)

// Describe returns the outlet as words in a sentence.
func (o Outlet) Describe() string {
	return map[Outlet]string{Output: "stdout or stderr", Path: "a path that the tool asks for", ExitCode: "the exit code"}[o]
}

// A Route is the first way found from an input to an outlet.
type Route struct {
	Input  *Input
	Outlet Outlet
	Site   int
	// Calls lead from where the tool starts to the function that writes.
	Calls []string
}

// An Access is a call that names a path. Its Name is empty: Pieces has the literals that
// go into the path.
type Access struct {
	Input
	Writes bool
}

// A Comparison says that an input is compared with a constant: a Text or, if that is
// empty, a Number.
type Comparison struct {
	Input  *Input
	Site   int
	Text   string
	Number int64
}
