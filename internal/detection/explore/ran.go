package explore

import (
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// Ran is the tool's own code that any run has reached. The zero value is none.
type Ran struct {
	bytes int
	spans []sandboxscan.Span // in order, and not overlapping
}

// Add takes in a run's coverage, and returns what is new in it.
func (r *Ran) Add(coverage *sandboxscan.Coverage) (fresh []sandboxscan.Span) {
	if coverage == nil {
		return nil
	}
	// Both lists are in order, so one pass takes the known spans out of each new one.
	old := r.spans
	for _, s := range coverage.Ran {
		for len(old) > 0 && old[0].Last < s.First {
			old = old[1:]
		}
		for _, known := range old {
			if known.First > s.Last {
				break
			}
			if known.First > s.First {
				fresh = append(fresh, sandboxscan.Span{First: s.First, Last: known.First - 1})
			}
			s.First = known.Last + 1
		}
		if s.First <= s.Last {
			fresh = append(fresh, s)
		}
	}
	r.bytes = coverage.Bytes
	if len(fresh) > 0 {
		r.spans = append(r.spans, fresh...)
		slices.SortFunc(r.spans, func(a, b sandboxscan.Span) int { return a.First - b.First })
	}
	return fresh
}

// Has reports whether the instruction at a site was reached.
func (r *Ran) Has(site int) bool {
	i, _ := slices.BinarySearchFunc(r.spans, site, func(s sandboxscan.Span, site int) int { return s.Last - site })
	return i < len(r.spans) && r.spans[i].First <= site
}

// Reach says how much code ran. It lists the calls that read a variable, read a file or
// write output, and never ran: one for each function and capability.
func (r *Ran) Reach(p *program.Program, capabilities []program.Capability) *sandboxscan.Reach {
	reach := &sandboxscan.Reach{Bytes: r.bytes, WithRuntime: !p.Named, Unreached: []sandboxscan.Unreached{}}
	for _, s := range r.spans {
		reach.Ran += s.Last + 1 - s.First
	}
	for _, c := range capabilities {
		if c.Name != "environment" && c.Name != "file-read" && c.Name != "output" {
			continue
		}
		named := map[uint32]bool{}
		for _, use := range c.Uses {
			if f := p.FunctionOf(use.Site); !r.Has(use.Site) && !named[f] {
				named[f] = true
				reach.Unreached = append(reach.Unreached, sandboxscan.Unreached{Function: p.Names[f], Capability: c.Name, Call: p.Names[use.To], Offset: use.Site})
			}
		}
	}
	return reach
}
