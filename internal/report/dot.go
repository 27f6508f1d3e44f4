package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// DOT writes the call graph for Graphviz: the tool's own functions, what they
// call, and a path to each capability. A view's All makes that every function,
// and its Match those that match and what they call.
func DOT(w io.Writer, p *program.Program, v View) error {
	g := graph{Program: p, nodes: map[string]string{}, edges: map[string]bool{}, callees: p.Callees()}
	for f := range p.Functions {
		if (p.Own[f] || v.All || v.Match != nil) && v.matches(p.Names[f]) {
			g.addCalls(f, v.All)
		}
	}
	for _, c := range p.Capabilities() {
		for i := 1; i < len(c.Path) && c.Own && v.Match == nil; i++ {
			g.edge(g.function(c.Path[i-1].Function), g.function(c.Path[i].Function), c.Path[i].Kind)
		}
	}
	var out strings.Builder
	out.WriteString("digraph calls {\n\trankdir=LR\n\tnode [shape=box, fontname=Helvetica]\n")
	for _, id := range slices.Sorted(maps.Keys(g.nodes)) {
		fmt.Fprintf(&out, "\t%s [%s]\n", id, g.nodes[id])
	}
	for _, edge := range slices.Sorted(maps.Keys(g.edges)) {
		fmt.Fprintf(&out, "\t%s\n", edge)
	}
	_, err := io.WriteString(w, out.String()+"}\n")
	return err
}

type graph struct {
	*program.Program
	nodes   map[string]string
	edges   map[string]bool
	callees map[string][]uint32
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func (g *graph) function(f uint32) (id string) {
	const longest = 120
	id = fmt.Sprintf("f%d", f)
	if g.nodes[id] == "" {
		g.nodes[id] = `label="` + dotEscapes.Replace(quote.Line(quote.Shorten(g.Names[f], longest))) + `"`
		if g.Own[f] {
			g.nodes[id] += ", style=filled, fillcolor=lightyellow"
		} else if f < g.ImportedFunctions {
			g.nodes[id] += ", style=filled, fillcolor=lightblue"
		}
	}
	return id
}

func (g *graph) edge(from, to string, kind program.EdgeKind) {
	g.edges[from+" -> "+to+[]string{"", " [style=dashed]", " [style=dotted]"}[kind]] = true
}

// addCalls gives the indirect calls of each type one node, which keeps the graph linear in size.
func (g *graph) addCalls(f uint32, all bool) {
	from := g.function(f)
	for _, edge := range g.Code[f].Edges {
		if edge.Kind != program.Indirect {
			if all || g.Own[edge.To] || !rules.RoleOf(string(g.Language), g.Names[edge.To]).Hides("") {
				g.edge(from, g.function(edge.To), edge.Kind)
			}
			continue
		}
		table := fmt.Sprintf("t%d", edge.To)
		if g.edge(from, table, edge.Kind); g.nodes[table] != "" {
			continue
		}
		g.nodes[table] = fmt.Sprintf(`label="indirect call of type %d", shape=ellipse`, edge.To)
		for _, callee := range g.callees[g.Signatures[edge.To].Text] {
			if all || g.Own[callee] {
				g.edge(table, g.function(callee), edge.Kind)
			}
		}
	}
}
