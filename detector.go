package sandboxscan

import "context"

// A Detector is one way of judging a tool.
type Detector struct {
	Name string
	// Doc says in a sentence what the detector does.
	Doc      string
	Approach Approach
	// Behaviours are those that it looks for, and is scored on.
	Behaviours []Behaviour
	// Settings, for a report's provenance, says what decides its verdicts beside its name, such as options or a version.
	Settings string
	// Detect judges a tool in a world, and may be called concurrently.
	Detect func(context.Context, Tool, World) (Result, error)
}

// An Approach says whether a detector runs the tool.
type Approach string

// The approaches.
const (
	Static  Approach = "static"
	Dynamic Approach = "dynamic"
)

// A Result is a detector's answer.
type Result struct {
	Findings []Finding
	// Inconclusive, if not empty, says why the detector could not judge the
	// tool. A run in the given world that is cut short need not be reported
	// here: scan and bench see that for themselves.
	Inconclusive string
	// Scores, if the detector has them, are higher the surer it is of a behaviour. The bench draws curves from them.
	Scores map[Behaviour]float64
	// Tried says in a sentence what was tried beyond the given world, if anything.
	Tried string
	// Reach, if the detector measures it, is over all its runs.
	Reach *Reach
	// Destinations, if the detector works them out, are the hosts that the tool tried to reach.
	Destinations []Destination
}

// Reach says how much of a tool's own code ran.
type Reach struct {
	// Bytes is the size of that code, and Ran how much of it any run entered.
	Bytes int `json:"bytes"`
	Ran   int `json:"ran"`
	// WithRuntime says that the module has no names by which to leave its runtime's code out.
	WithRuntime bool        `json:"with_runtime"`
	Unreached   []Unreached `json:"unreached"`
}

// Unreached is code that could read a secret or write output, and never ran.
type Unreached struct {
	Function string `json:"function"`
	// Capability is "environment", "file-read" or "output", and Call the function that leads to it.
	Capability string `json:"capability"`
	Call       string `json:"call"`
	// Offset is the call's place in the module's file.
	Offset int `json:"offset"`
}
