package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// escape notes where variables start in a frame of C or Rust, which nothing else tells.
func (a *analysis) escape(v *value) {
	for _, t := range v.targets {
		if t.object == a.stack && t.base != 0 && a.Go == nil {
			frame := a.node.callContext.frameAt(t.base)
			if i, found := slices.BinarySearch(frame.escaped, t.base); !found {
				frame.escaped = slices.Insert(frame.escaped, i, t.base)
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
	if i, _ := slices.BinarySearch(frame.escaped, address+1); i < len(frame.escaped) {
		end = frame.escaped[i]
	}
	for ; c != nil && isGo; c = c.parent {
		for _, o := range c.body.frame.Objects {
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
