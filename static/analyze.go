package static

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// Analyze reads the facts of a module, which need not be one that the sandbox
// can run. The error matches [errors.ErrUnsupported] if the file needs a
// feature that cannot be analysed.
func Analyze(module []byte) (facts *Facts, err error) {
	err = crash.AsError("the analysis", func() (err error) {
		facts, err = analyze(module)
		return err
	})
	return facts, err
}

func analyze(module []byte) (*Facts, error) {
	p, err := program.Load(module)
	if err != nil {
		return nil, err
	}
	var flows *flow.Result
	var analysing crash.Group
	analysing.Go(func() { flows = flow.Analyze(p) })
	facts := &Facts{
		Language: string(p.Language), Functions: len(p.Bodies), OwnCodeKnown: p.Named,
		OwnFunctions: len(slices.Collect(p.OwnFunctions())),
		Imports:      []Import{}, Exports: []Export{}, Data: []Segment{},
		Strings: stringsOf(p), Capabilities: capabilitiesOf(p),
	}
	for _, imp := range p.Imports {
		facts.Imports = append(facts.Imports, Import{imp.Module, imp.Name, wabin.ExternTypeName(imp.Kind)})
	}
	for _, exp := range p.Exports {
		facts.Exports = append(facts.Exports, Export{exp.Name, wabin.ExternTypeName(exp.Kind)})
	}
	for _, segment := range p.Data {
		facts.Data = append(facts.Data, Segment{segment.Offset, uint32(segment.End - segment.Start), !segment.Fixed})
	}
	analysing.Wait()
	facts.addFlows(flows)
	return facts, nil
}

func stringsOf(p *program.Program) []String {
	const longestName = 256 // since it is repeated for each string
	found := make([]String, len(p.Strings))
	for i, s := range p.Strings {
		found[i] = String{
			Value: s.Value, Offset: s.Address, InCode: s.InCode, Bounded: s.Bounded,
			Encoding: decode.Explain(s.Layers), Functions: []string{}, Own: p.IsOwn(s),
		}
		for _, site := range s.Sites {
			found[i].Functions = append(found[i].Functions, quote.Shorten(p.Names[p.FunctionOf(site)], longestName))
		}
		found[i].Functions = slices.Compact(found[i].Functions)
	}
	return found
}

func capabilitiesOf(p *program.Program) []Capability {
	found := []Capability{}
	for _, c := range p.Capabilities() {
		path := []Call{}
		for _, step := range c.Path {
			path = append(path, Call{p.Names[step.Function], step.Kind != program.Direct})
		}
		found = append(found, Capability{c.Name, c.Imports, c.Own, path})
	}
	return found
}

func (f *Facts) addFlows(result *flow.Result) {
	f.Inputs, f.Flows, f.Unanalysed = []string{}, []Flow{}, result.Incomplete
	for _, source := range result.Inputs {
		if source.Own && !slices.Contains(f.Inputs, source.String()) {
			f.Inputs = append(f.Inputs, source.String())
		}
	}
	for _, found := range result.Routes {
		same := func(old Flow) bool { return old.Source == found.Input.String() && old.Sink == string(found.Outlet) }
		if !slices.ContainsFunc(f.Flows, same) {
			f.Flows = append(f.Flows, Flow{found.Input.String(), string(found.Outlet), found.Calls})
		}
	}
}
