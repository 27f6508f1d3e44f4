package flow

import (
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

func (b *graph) loopOf(of *block) int {
	if b.loops == nil {
		b.loops = make([]int, len(b.blocks))
		g := simple.NewDirectedGraph()
		for _, from := range b.blocks {
			for _, e := range from.exits {
				if e.to == from {
					b.loops[from.index] = from.index + 1
				} else if e.to != nil {
					g.SetEdge(simple.Edge{F: simple.Node(from.index), T: simple.Node(e.to.index)})
				}
			}
		}
		for _, loop := range topo.TarjanSCC(g) {
			for _, n := range loop {
				if len(loop) > 1 {
					b.loops[n.ID()] = int(loop[0].ID()) + 1
				}
			}
		}
	}
	return b.loops[of.index]
}

// isCheck reports whether a block's branch only guards against a failure, as a bounds check does.
func (b *block) isCheck() bool {
	const farthest = 4
	return slices.ContainsFunc(b.exits, func(e exit) bool {
		for next, n := e.to, 0; next != nil && n < farthest; next, n = next.exits[0].to, n+1 {
			if len(next.exits) != 1 {
				return next.stops
			}
		}
		return false
	})
}
