package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// noteVariableStarts notes where variables start in a frame of C or Rust, which nothing else tells.
func (a *analysis) noteVariableStarts(v *value) {
	for _, t := range v.targets {
		if t.object == a.stack && t.base != 0 && a.Go == nil {
			frame := a.node.context.frameAt(t.base)
			if i, found := slices.BinarySearch(frame.variableStarts, t.base); !found {
				frame.variableStarts = slices.Insert(frame.variableStarts, i, t.base)
			}
		}
	}
}

func (c *callContext) frameAt(address int64) *callContext {
	for c.parent != nil && c.top <= address {
		c = c.parent
	}
	return c
}

// variableAt returns the stack variable at an address. Where Go does not list
// it, it is taken to reach to the next one that is known.
func (c *callContext) variableAt(address int64, isGo bool) place {
	frame := c.frameAt(address)
	end := max(frame.top, address+1)
	if i, _ := slices.BinarySearch(frame.variableStarts, address+1); i < len(frame.variableStarts) {
		end = frame.variableStarts[i]
	}
	for ; c != nil && isGo; c = c.parent {
		for _, o := range c.graph.frame.Objects {
			start := c.top + o.Offset
			if o.Offset >= 0 {
				start += symbols.Word
			}
			if start <= address && address < start+o.Size {
				return everywhere(start, start+o.Size)
			}
			if start > address {
				end = min(end, start)
			}
		}
	}
	return everywhere(address, end)
}
