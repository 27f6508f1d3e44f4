package program

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// foreignHost is the capability of calling anything that is not WASI.
const foreignHost = "foreign-host"

// A Capability is something that the imports let the module do.
type Capability struct {
	Name    string
	Imports []string
	// Path leads to it from the tool's own code if Own is set, and otherwise
	// from an entry point. It is nil if nothing does.
	Path []Step
	Own  bool
	// Uses are the calls from the tool's own code to a library function that leads to it.
	Uses []Edge

	functions []uint32
}

// A Step is a function on a path, and how the one before leads to it.
type Step struct {
	Function uint32
	Kind     EdgeKind
}

// Imported returns the capabilities that the imports imply, sorted by name, with no regard
// to whose code uses them.
func (p *Program) Imported(reach Reach) []Capability {
	byName := map[string]Capability{}
	for i, imp := range p.FunctionImports {
		function, names := uint32(i), []string{foreignHost}
		if imp.Module == "wasi_snapshot_preview1" || imp.Module == "wasi_unstable" {
			names = rules.CapabilitiesOf(imp.Name)
		}
		for _, name := range names {
			c := byName[name]
			c.Name, c.Imports, c.functions = name, append(c.Imports, imp.Name), append(c.functions, function)
			if c.Path == nil && reach.Has(function) {
				c.Path = reach.pathTo(function)
			}
			byName[name] = c
		}
	}
	found := slices.SortedFunc(maps.Values(byName), func(a, b Capability) int { return cmp.Compare(a.Name, b.Name) })
	for i := range found {
		found[i].Imports = slices.Compact(slices.Sorted(slices.Values(found[i].Imports)))
	}
	return found
}

// Capabilities is like [Program.Imported], but adds the ways in which the tool's own code
// reaches each.
func (p *Program) Capabilities() []Capability {
	g := p.callerGraph()
	found := p.Imported(g.reach)
	for i := range found {
		c := &found[i]
		next := g.search(c)
		for f := range p.OwnFunctions() {
			for _, edge := range p.Code[f].Edges {
				if g.reach.Has(f) && edge.Kind != Indirect && !p.Own[edge.To] && next[edge.To].leads {
					c.Uses = append(c.Uses, edge)
				}
			}
		}
		if path := g.path(next); path != nil {
			c.Path, c.Own = path, true
		}
	}
	return found
}

// A callerGraph is the call graph reversed: into lists the callers of each function.
// After the functions comes one more node for each type that is called indirectly,
// which saves an edge from every such caller to every such callee.
type callerGraph struct {
	*Program
	into  [][]Step
	reach Reach
	roles []rules.Role
}

func (p *Program) callerGraph() *callerGraph {
	g := &callerGraph{Program: p, into: make([][]Step, p.Functions), reach: p.Reach(), roles: make([]rules.Role, p.Functions)}
	typeNodes, callees := map[string]uint32{}, p.Callees()
	for f := p.ImportedFunctions; f < p.Functions; f++ {
		if !p.Own[f] {
			g.roles[f] = rules.RoleOf(string(p.Language), p.Names[f])
		}
		for _, edge := range p.Code[f].Edges {
			if edge.Kind == Indirect {
				// In Go all functions have one type, so that would join everything to everything.
				if p.Go != nil {
					continue
				}
				text := p.Signatures[edge.To].Text
				if _, known := typeNodes[text]; !known {
					typeNodes[text], g.into = uint32(len(g.into)), append(g.into, nil)
					for _, callee := range callees[text] {
						g.into[callee] = append(g.into[callee], Step{typeNodes[text], Indirect})
					}
				}
				edge.To = typeNodes[text]
			}
			g.into[edge.To] = append(g.into[edge.To], Step{f, edge.Kind})
		}
	}
	return g
}

// A hop is the first step from a function towards a capability. leads says that there is a
// path, and arrived that the function is its end.
type hop struct {
	Step
	leads, arrived bool
}

// search returns a hop for each node. It goes back breadth first from the functions that
// give a capability, and tries indirect calls last, since they are the least sure.
func (g *callerGraph) search(c *Capability) []hop {
	next, ends := make([]hop, len(g.into)), slices.Clone(c.functions)
	for f, role := range g.roles {
		if slices.Contains(role.Implies, c.Name) {
			ends = append(ends, uint32(f))
		}
	}
	if c.Name == "args" {
		ends = append(ends, g.readersOfArgs()...)
	}
	for _, f := range ends {
		next[f] = hop{leads: true, arrived: true}
	}
	queue := ends
	for _, loosest := range []EdgeKind{Address, Indirect} {
		for i := 0; i < len(queue); i++ {
			for _, from := range g.into[queue[i]] {
				f := from.Function
				if !next[f].leads && from.Kind <= loosest && g.passes(f, queue[i], c.Name) {
					next[f], queue = hop{Step: Step{queue[i], from.Kind}, leads: true}, append(queue, f)
				}
			}
		}
	}
	return next
}

// passes reports whether roles.txt lets a path to a capability go through a call.
func (g *callerGraph) passes(caller, callee uint32, capability string) bool {
	switch {
	case caller >= g.Functions:
		return true
	case callee < g.Functions && g.roles[callee].OwnCallsOnly:
		return g.Own[caller]
	}
	return !g.roles[caller].Hides(capability)
}

// readersOfArgs finds the functions that use Go's os.Args. Variables have no names in a
// module, but os.Args is the last one mentioned by the function that fetches the arguments.
func (g *callerGraph) readersOfArgs() (readers []uint32) {
	const sliceSize = 24
	provider := slices.Index(g.Names, "os.runtime_args")
	if provider < 0 || len(g.into[provider]) == 0 {
		return nil
	}
	setter := g.into[provider][0].Function
	refs := g.Code[setter].refs
	for f, code := range g.Code {
		isArgs := func(r dataRef) bool { return r.address-refs[len(refs)-1].address < sliceSize }
		if len(refs) > 0 && uint32(f) != setter && slices.ContainsFunc(code.refs, isArgs) {
			readers = append(readers, uint32(f))
		}
	}
	return readers
}

// path follows the hops from the tool's main function if they lead on from there, and
// otherwise from the first of its own functions for which they do.
func (g *callerGraph) path(next []hop) (path []Step) {
	start, ok := g.Main()
	for f := range g.OwnFunctions() {
		if ok && next[start].leads {
			break
		}
		start, ok = f, g.reach.Has(f)
	}
	if !ok || !next[start].leads {
		return nil
	}
	for at := (Step{Function: start}); ; at = next[at.Function].Step {
		if at.Function < g.Functions {
			path = append(path, at)
		}
		if next[at.Function].arrived {
			return path
		}
	}
}
