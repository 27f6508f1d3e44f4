package flow

import (
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// Analysis is the data flow of a tool, worked out once for all detectors.
var Analysis = &sandboxscan.Analysis[*Result]{
	Run: func(ctx context.Context, tool sandboxscan.Tool) (*Result, error) {
		p, err := program.Analysis.Of(ctx, tool)
		if err != nil {
			return nil, err
		}
		return Analyze(p), nil
	},
}
