package program

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// Analysis is the program of a tool, read once for all detectors.
var Analysis = &sandboxscan.Analysis[*Program]{
	Run: func(ctx context.Context, tool sandboxscan.Tool) (*Program, error) {
		m, err := wasm.Parsed.Of(ctx, tool)
		if err != nil {
			return nil, err
		}
		return Read(m)
	},
}
