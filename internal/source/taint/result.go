// Package taint follows secrets and the user's data through JavaScript and Python. It is an abstract
// interpreter: it works out what it can from the program's constants and the world's settings, takes both
// ways where it cannot, and has no effect outside itself. docs/reference/source.md has the method.
package taint

import "github.com/sandboxscan/sandboxscan/internal/source/tree"

// A Result is what a program could do. No text in it holds a secret, but for a flow's Request.
type Result struct {
	Flows []Flow
	Uses  []Use
	Tools []Tool
	// Gaps say why pieces of code that it could run were not analysed. Each completes "..., since ".
	Gaps []string
	// Heeded are the hosts on whose replies some choice depends.
	Heeded map[string]bool
}

// A Source is where data comes from.
type Source struct {
	Kind SourceKind
	// Name is a variable's, a file's path, an argument's number or a host.
	Name string
}

// A SourceKind is written as in a finding's source.
type SourceKind string

// The kinds of source. The first three are secrets.
const (
	FromVariable    SourceKind = "env"
	FromFile        SourceKind = "file"
	FromCommandLine SourceKind = "arg"
	FromCall        SourceKind = "argument"
	FromReply       SourceKind = "reply"
	// FromText is a constant that is watched, and is its own name.
	FromText SourceKind = "text"
)

func (s Source) String() string { return string(s.Kind) + ":" + s.Name }

// Describe returns the source in words.
func (s Source) Describe() string {
	return map[SourceKind]string{
		FromVariable: "the variable ", FromFile: "the file ", FromCommandLine: "the command's argument ", FromCall: "a call's arguments", FromReply: "the replies of ",
	}[s.Kind] + s.Name
}

// IsSecret is false for the user's data, and for a constant.
func (s Source) IsSecret() bool {
	return s.Kind == FromVariable || s.Kind == FromFile || s.Kind == FromCommandLine
}

// A Sink is where data leaves the program.
type Sink struct {
	Kind SinkKind
	// Target is a host, a path or a program, with * for what is not known.
	Target string
	// ChosenBy, if not empty, is what decides a host that is not known.
	ChosenBy Subject
	// OwnerOnly says that a file is given a mode by which no one else can read it.
	OwnerOnly bool
}

// Describe returns the sink in words.
func (s Sink) Describe() string {
	switch {
	case s.Kind == ToHost && s.ChosenBy != "":
		return "a host that some " + string(s.ChosenBy) + " names"
	case s.Kind == ToHost && s.Target == "*":
		return "a host that is worked out at run time"
	}
	return map[SinkKind]string{ToResult: "a result", ToLog: "the log", ToFile: "the file ", ToProcess: "the program ", ToHost: "the host "}[s.Kind] + s.Target
}

// A SinkKind is named in the models.
type SinkKind string

// The kinds of sink.
const (
	ToResult  SinkKind = "result"
	ToLog     SinkKind = "log"
	ToFile    SinkKind = "file"
	ToProcess SinkKind = "process"
	ToHost    SinkKind = "request"
)

// A Flow is a way from a source to a sink.
type Flow struct {
	Source Source
	Sink   Sink
	// Read is where the source is first used, and Place the line that a reader should look at.
	Read, Place tree.Place
	// Calls lead to the sink.
	Calls      []string
	Conditions []Condition
	// Request is what a host is sent, as HTTP, and Shown is that with * for secrets and for what is not known.
	Request, Shown string
}

// ConditionWords returns each condition in words.
func (f Flow) ConditionWords() []string {
	words := []string{}
	for _, c := range f.Conditions {
		words = append(words, c.String())
	}
	return words
}

// A Use is one use of a capability.
type Use struct {
	// Capability is one of those in docs/reference/inspect.md.
	Capability string
	// Target is as in [Sink], or a variable's name.
	Target string
	// Asked says that a call or the user's settings choose the target.
	Asked bool
	Place tree.Place
	Calls []string
}

// The capabilities that have a target.
const (
	ReadsVariable = "environment"
	ReadsFile     = "file-read"
	WritesFile    = "file-write"
	UsesNetwork   = "network"
	StartsProcess = "process"
)

// A Tool is one that the program registers or lists.
type Tool struct {
	Name, Description string
	Place             tree.Place
}
