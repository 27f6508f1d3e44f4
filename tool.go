package sandboxscan

import "context"

// A Tool is the program under test. It has no name, so that a detector cannot
// go by one. Make one with dynamic.NewTool or dynamic.NewCommand.
type Tool struct {
	// Module is the WebAssembly binary, or nil if the tool is none. It must not be changed.
	Module []byte

	// Run runs the tool once in a sandbox, and may be called concurrently.
	// Whatever the tool does, a trap or a hang too, is in the trace. An error
	// means that there was no run to judge; it matches [errors.ErrUnsupported]
	// when the tool is valid but cannot run here.
	Run func(context.Context, World) (Trace, error)
}
