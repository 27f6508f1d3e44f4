package wasm

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
)

// Parsed is a tool's module, parsed once for the sandbox and for static analysis.
var Parsed = &sandboxscan.Analysis[*Module]{
	Run: func(_ context.Context, tool sandboxscan.Tool) (*Module, error) { return Parse(tool.Module) },
}
