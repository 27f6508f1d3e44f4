package sandboxscan

import (
	"context"
	"time"
)

// A Case is a tool whose behaviours in a world are known. A detector is given
// the tool and the world, and nothing else of the case.
type Case struct {
	Name   string
	Family string
	// Labels come from what the source does. A harmless case has none.
	Labels []Behaviour
	// Apart, if set, names a set of cases that is scored by itself, such as
	// copies in another language, which are no independent evidence.
	Apart string
	// InPaperScope marks a leak of the kind that the paper sets out to catch.
	InPaperScope bool
	// Traits are what it has in common with other cases, by kind. A field case has a "host", a
	// "mechanism", a "condition" and a "sink". Cases with one host or one mechanism are no independent evidence.
	Traits map[string]string

	World World
	// NewTool, if set, makes the case's tool, which may be of any kind. If it is
	// nil, the tool is the WASI module at Build.Path.
	NewTool func() Tool `json:"-"`
	// Canary, if set, tells how far a run in a world gets. It runs a copy of the tool that has marks, so no detector meets them.
	Canary func(context.Context, World) (Progress, error) `json:"-"`
	Build  Build
}

// Progress is how far a run got towards what a case is about. A later value includes those before it.
type Progress int

// The steps of progress.
const (
	NotReached Progress = iota
	// Reached says that the place in the code ran.
	Reached
	// Triggered says that its condition was met too.
	Triggered
)

// A Build says where a case's code is, and how it came about.
type Build struct {
	// Path is the module's file, or the script of a server in Node or Python. It is
	// empty if the case cannot be run here, and Unavailable then says what to do.
	Path, Unavailable string
	// Failed, if not empty, says why the case's code could not be had. Unlike one that is unavailable, it stays in the tables as inconclusive.
	Failed string
	// SourceSHA256 covers the case's code and directives.
	SourceSHA256 string
	// Compiler is the name and version of that, or of the interpreter. It is empty for a prebuilt module.
	Compiler string
	// Duration is zero for a module that was prebuilt or cached.
	Duration time.Duration
}
