package flow

import (
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// noteVariableStarts is called for values that are stored or passed on. C and Rust do not
// list the variables in a stack frame, so an address on the stack that is handed out in
// that way is taken to start one.
func (a *analysis) noteVariableStarts(values ...*value) {
	for _, v := range values {
		for _, t := range v.targets {
			if t.object == a.stack && t.base != 0 && a.Go == nil {
				frame := a.context.frameAt(t.base)
				if i, found := slices.BinarySearch(frame.variableStarts, t.base); !found {
					frame.variableStarts = slices.Insert(frame.variableStarts, i, t.base)
				}
			}
		}
	}
}

// frameAt returns the call, among c and its callers, whose stack frame holds an address.
func (c *callContext) frameAt(address int64) *callContext {
	for c.caller.context != nil && c.top <= address {
		c = c.caller.context
	}
	return c
}

// variableAt returns the bytes of the stack variable at an address. Go lists some
// variables with their sizes. Any other is taken to reach to the next known one, or to the
// end of its frame.
func (c *callContext) variableAt(address int64) place {
	frame := c.frameAt(address)
	end := max(frame.top, address+1)
	if i, _ := slices.BinarySearch(frame.variableStarts, address+1); i < len(frame.variableStarts) {
		end = frame.variableStarts[i]
	}
	for ; c != nil; c = c.caller.context {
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
