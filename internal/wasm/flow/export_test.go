package flow

import "github.com/sandboxscan/sandboxscan/internal/wasm/program"

// AnalyzeInFocus analyses a program as if it were too large to follow whole.
func AnalyzeInFocus(p *program.Program) *Result { return analyze(p, 0, allSteps) }

// AnalyzeWithin analyses a program with only so many steps in all.
func AnalyzeWithin(p *program.Program, steps int) *Result { return analyze(p, steps, steps) }
