package sandboxscan

import (
	"context"
	"io/fs"
	"slices"
)

// A Tool is the program under test. It has no name, so that a detector cannot
// go by one. Make one with dynamic.NewTool or dynamic.NewCommand.
type Tool struct {
	// Module is the WebAssembly binary, or nil if the tool is none. It must not be changed.
	Module []byte

	// Source has the files of a server in Node or Python, without those of its dependencies. It is nil if there are none to read.
	Source fs.FS

	// Locate, if not nil, finds the JavaScript, TypeScript or Python with which the tool starts in a world. It runs nothing.
	// The error matches [errors.ErrUnsupported] if the tool is a program of another kind.
	Locate func(World) (Code, error)

	// Run runs the tool once in a sandbox, and may be called concurrently.
	// Whatever the tool does, a trap or a hang too, is in the trace. An error
	// means that there was no run to judge; it matches [errors.ErrUnsupported]
	// when the tool is valid but cannot run here.
	Run func(context.Context, World) (Trace, error)

	// Capabilities are what a detector may count on; ask with [Tool.Has]. A tool
	// that has none says so with an empty list, since nil leaves them unstated.
	Capabilities []Capability

	results *results // nil unless the tool came from [Tool.Sharing]
}

// Code says where a program's source is on this machine. Its paths are absolute, and lead through no link.
type Code struct {
	// Entry is the first file. If it is empty, Module is what "python -m" runs, or "module:function".
	Entry, Module string
	// Starters is how many of the world's arguments are its interpreter's, with the one that names it.
	Starters int
	// Dir is the folder in which it starts.
	Dir string
	// Paths are the files and folders from which it may load more, but for those in Hidden.
	Paths, Hidden []string
	Package       Package
}

// A Capability is something that a tool lets a detector do.
type Capability string

// The capabilities.
const (
	// RepeatableRuns means that the same world gives the same trace.
	RepeatableRuns Capability = "repeatable-runs"
	// SettableClock means that the world sets the date, and that waiting takes no real time.
	SettableClock Capability = "settable-clock"
	// CodeCoverage means that a trace says which of the tool's code ran.
	CodeCoverage Capability = "code-coverage"
	// Network means that the tool can reach hosts, and that the world says what they answer.
	Network Capability = "network"
	// ReadableCode means that there is WebAssembly for static analysis. A tool has it if
	// it has a Module, whatever it states. For source code, see [Tool.Locate].
	ReadableCode Capability = "readable-code"
)

// Has reports whether the tool has a capability. One that leaves them unstated is
// taken to repeat, with a settable clock, and to have coverage if it has a Module.
func (t Tool) Has(c Capability) bool {
	switch {
	case c == ReadableCode:
		return t.Module != nil
	case t.Capabilities != nil:
		return slices.Contains(t.Capabilities, c)
	}
	return c == RepeatableRuns || c == SettableClock || c == CodeCoverage && t.Module != nil
}
