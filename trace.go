package sandboxscan

import "fmt"

// A Trace is all that a run did. It holds no timings, so the same module and
// world give the same trace unless the run ends at [LimitTimeout].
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
}

// Coverage says what ran of the tool's own code, as against that of its
// language's runtime and standard library.
type Coverage struct {
	// Bytes is the size of that code.
	Bytes int `json:"bytes"`
	// Ran are places in the module's file, in order.
	Ran []Span `json:"ran"`
}

// An Event is an attempt on a path or a socket, allowed or not, or a trap.
type Event struct {
	Kind EventKind `json:"kind"`
	// Call is the host function called, or the tool's function that trapped.
	Call string `json:"call"`
	// Path is absolute and clean. A call on two paths makes two events.
	Path string `json:"path,omitempty"`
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
)

// An Ending says how a run ended. Of the fields after Status, only the one
// that belongs to the status is set.
type Ending struct {
	Status   Status `json:"status"`
	ExitCode uint32 `json:"exit_code,omitzero"`
	Trap     string `json:"trap,omitempty"`
	Limit    Limit  `json:"limit,omitempty"`
}

// OK reports whether the tool ran to its end and exited with 0.
func (e Ending) OK() bool { return e.Status == Exited && e.ExitCode == 0 }

// String completes the sentence "The tool ...".
func (e Ending) String() string {
	switch e.Status {
	case Trapped:
		return "trapped (" + e.Trap + ")"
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
)
