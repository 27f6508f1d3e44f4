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
// call, and a path to each capability. With the view's All it starts from every
// function, and with its Match from the functions that match.
func DOT(w io.Writer, p *program.Program, v View) error {
	g := graph{Program: p, nodes: map[string]string{}, edges: map[string]bool{}, callees: p.Callees()}
	for f := range p.Functions {
		if (p.Own[f] || v.withRuntime()) && v.matches(p.Names[f]) {
			g.addCalls(f, v.All)
		}
	}
	for _, c := range p.Capabilities() {
		if !c.Own || v.Match != nil {
			continue
		}
		for i := 1; i < len(c.Path); i++ {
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
	// nodes has the attributes of each node, by its ID.
	nodes map[string]string
	// edges are whole statements of DOT.
	edges map[string]bool
	// callees are the functions that an indirect call can reach, by signature.
	callees map[string][]uint32
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// function adds a function's node, if it is new.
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

var edgeStyles = map[program.EdgeKind]string{program.Address: " [style=dashed]", program.Indirect: " [style=dotted]"}

func (g *graph) edge(from, to string, kind program.EdgeKind) {
	g.edges[from+" -> "+to+edgeStyles[kind]] = true
}

// addCalls adds what a function calls. Unless all are wanted, it leaves out the runtime's housekeeping.
func (g *graph) addCalls(f uint32, all bool) {
	from := g.function(f)
	for _, edge := range g.Code[f].Edges {
		switch {
		case edge.Kind == program.Indirect:
			g.edge(from, g.indirectCall(edge.To, all), edge.Kind)
		case all, g.Own[edge.To], !rules.RoleOf(string(g.Language), g.Names[edge.To]).Hides(""):
			g.edge(from, g.function(edge.To), edge.Kind)
		}
	}
}

// indirectCall adds the node that stands for all indirect calls of one type, if it
// is new. An edge from each caller to each callee would make the graph quadratic in size.
func (g *graph) indirectCall(typeIndex uint32, all bool) (id string) {
	id = fmt.Sprintf("t%d", typeIndex)
	if g.nodes[id] == "" {
		g.nodes[id] = fmt.Sprintf(`label="indirect call of type %d", shape=ellipse`, typeIndex)
		for _, callee := range g.callees[g.Signatures[typeIndex].Text] {
			if all || g.Own[callee] {
				g.edge(id, g.function(callee), program.Indirect)
			}
		}
	}
	return id
}
