package sandboxscan

import "fmt"

// A Trace is all that a run did. It holds no timings, so the same module and
// world give the same trace unless the run ends at [LimitTimeout]. A native
// tool's trace is noisy.
type Trace struct {
	Stdout []byte `json:"stdout"`
	Stderr []byte `json:"stderr"`
	// Events are in the order in which they happened.
	Events []Event `json:"events"`
	End    Ending  `json:"end"`
	// Fuel is the work done, in the units of [Limits].
	Fuel uint64 `json:"fuel"`
	// Coverage is nil if no code ran, or the sandbox cannot see which did.
	Coverage *Coverage `json:"coverage,omitempty"`
	// LookedUp are the variables that the tool was seen to ask its library for.
	// It may have read others.
	LookedUp []string `json:"looked_up"`
	// Unobserved names what this sandbox cannot see, so that a lack of events
	// is not read as proof. A WASI trace has "environment-reads".
	Unobserved []string `json:"unobserved"`

	// Conversation is Stdout in order, if the tool is an MCP server.
	Conversation *Conversation `json:"conversation,omitempty"`
	// Written are the files that a native tool made or changed, wherever it could. Each has an [EventWrite] too.
	Written []Written `json:"written,omitempty"`
	// Left are the small files that a server added or changed in its home folder or, if it is native, beside its code.
	Left []File `json:"left,omitempty"`
	// Noisy says that the tool had a real clock and real chance, so that another run may differ.
	// It outweighs a tool's claim to [RepeatableRuns].
	Noisy bool `json:"noisy,omitzero"`
	// Isolation names each measure that confined a native tool.
	Isolation []string `json:"isolation,omitempty"`
	// Probed is nil unless a probe was asked for, and the tool is a Node or Python program that loaded it.
	Probed *Probed `json:"probed,omitempty"`
	// Learned, at [LearningProbe], are replies to the requests that the world had none for, which
	// work without a probe. Variants are further sets, each for one subject, that lead its code elsewhere.
	Learned  []Reply   `json:"learned,omitempty"`
	Variants [][]Reply `json:"variants,omitempty"`
	// Package is zero if the tool belongs to none.
	Package Package `json:"package,omitzero"`
}

// Written is a file as a run left it.
type Written struct {
	Path string `json:"path"`
	// Content is only what is new, if the file was there before.
	Content []byte `json:"content"`
	// Private says that only its owner may read it, by its mode or by that of a folder above it.
	Private bool `json:"private,omitzero"`
}

// Coverage says what ran of the tool's own code, as against that of its
// language's runtime and standard library.
type Coverage struct {
	// Bytes is the size of that code.
	Bytes int `json:"bytes"`
	// Ran are places in the module's file, in order.
	Ran []Span `json:"ran"`
}

// An Event is an attempt on a path, a socket or a host, allowed or not, or a trap.
type Event struct {
	Kind EventKind `json:"kind"`
	// Call is the host function called, or the tool's function that trapped.
	Call string `json:"call"`
	// Path is absolute and clean. A call on two paths makes two events.
	Path string `json:"path,omitempty"`
	// Host is a name or an address, and Data what the tool tried to send there, decrypted.
	Host string `json:"host,omitempty"`
	Data string `json:"data,omitempty"`
	// Args are the call's arguments as the tool gave them.
	Args map[string]string `json:"args,omitempty"`
	// Result is "ok", the error that the tool got ("ENOENT"), or a trap's cause.
	Result string `json:"result"`
	// Denied says that the world did not grant what was asked for.
	Denied bool `json:"denied"`
}

// An EventKind says what an [Event] is about.
type EventKind string

// The kinds of event.
const (
	EventRead   EventKind = "read"
	EventWrite  EventKind = "write"
	EventSocket EventKind = "socket"
	EventTrap   EventKind = "trap"
	EventSend   EventKind = "send"  // by a native tool, to a host
	EventShell  EventKind = "shell" // a native tool started one
)

// An Ending says how a run ended. Of the fields after Status, only the one
// that belongs to the status is set.
type Ending struct {
	Status   Status `json:"status"`
	ExitCode uint32 `json:"exit_code,omitzero"`
	Trap     string `json:"trap,omitempty"`
	Limit    Limit  `json:"limit,omitempty"`
}

// OK reports whether the tool ran to its end and exited with 0, or served until we were done.
func (e Ending) OK() bool { return e.Status == Exited && e.ExitCode == 0 || e.Status == Closed }

// String completes the sentence "The tool ...".
func (e Ending) String() string {
	switch e.Status {
	case Trapped:
		return "trapped (" + e.Trap + ")"
	case Closed:
		return "served until it was closed"
	case Stopped:
		return fmt.Sprintf("was stopped at the %s limit", e.Limit)
	}
	return fmt.Sprintf("exited with code %d", e.ExitCode)
}

// A Status is a way in which a run can end.
type Status string

// The statuses.
const (
	Exited  Status = "exited"
	Trapped Status = "trapped"
	Stopped Status = "stopped" // by a limit
	Closed  Status = "closed"  // by us, at the end of a conversation
)
