package sandboxscan

// A Probe says how much is asked of our code inside a Node or Python server.
// Each level does what those before it do. Other programs run as without one.
type Probe int

// The levels.
const (
	NoProbe Probe = iota
	// SteeringProbe has the world set the date and the randomness, and timers take no real time.
	SteeringProbe
	// ReportingProbe also fills in [Trace.LookedUp] and the lists of [Probed].
	ReportingProbe
	// LearningProbe also works out the replies that the server's code wants, in [Trace.Learned].
	LearningProbe
)

// Probed is what a probe reported. It shares a process with the server, which
// can forge all of it, so it may suggest worlds and never clears a server.
type Probed struct {
	// Lost, if not empty, completes "The probe ..." with why it was of no help.
	Lost string `json:"lost,omitempty"`
	// Tried are the paths that the server's own code asked for, and Programs the commands that it tried to start.
	Tried    []Event      `json:"tried,omitempty"`
	Programs []string     `json:"programs,omitempty"`
	Sources  []SourceFile `json:"sources,omitempty"`
}

// A SourceFile is a file of a server's own code that was loaded.
type SourceFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Unrun are the bytes of the text that never ran, in order.
	Unrun []Span `json:"unrun"`
}

// A Package is the npm or Python package that a server belongs to.
type Package struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}
