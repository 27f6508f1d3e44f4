package static

import (
	"context"
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// Analysis gives a detector the facts of a tool: Analysis.Of(ctx, tool). They
// are worked out once, from the same reading of the module that the built-in
// detectors use, and the caller must not change them. The error matches
// [errors.ErrUnsupported] if the tool lacks [sandboxscan.ReadableCode], or its
// module needs a feature that cannot be analysed.
var Analysis = &sandboxscan.Analysis[*Facts]{
	Run: func(ctx context.Context, tool sandboxscan.Tool) (*Facts, error) {
		if !tool.Has(sandboxscan.ReadableCode) {
			return nil, wasm.Unsupported("the tool has no WebAssembly code to read", "use a dynamic detector")
		}
		return analyze(ctx, tool)
	},
}

// Analyze reads the facts of a module, which need not be one that the sandbox
// can run. The error matches [errors.ErrUnsupported] if the file needs a
// feature that cannot be analysed.
func Analyze(module []byte) (*Facts, error) {
	return analyze(context.Background(), sandboxscan.Tool{Module: module})
}

func analyze(ctx context.Context, tool sandboxscan.Tool) (facts *Facts, err error) {
	err = crash.AsError("the analysis", func() (err error) {
		facts, err = factsOf(ctx, tool.Sharing())
		return err
	})
	return facts, err
}

func factsOf(ctx context.Context, tool sandboxscan.Tool) (*Facts, error) {
	p, err := program.Analysis.Of(ctx, tool)
	if err != nil {
		return nil, err
	}
	// The two halves are both slow, and neither needs the other.
	var facts *Facts
	var describing crash.Group
	describing.Go(func() { facts = describe(p) })
	flows, err := flow.Analysis.Of(ctx, tool)
	describing.Wait()
	if err != nil {
		return nil, err
	}
	facts.addFlows(flows)
	return facts, nil
}

// describe returns all the facts but those of data flow.
func describe(p *program.Program) *Facts {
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
	return facts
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
	for _, input := range result.Inputs {
		if input.Own && !slices.Contains(f.Inputs, input.String()) {
			f.Inputs = append(f.Inputs, input.String())
		}
	}
	for _, route := range result.Routes {
		found := Flow{route.Input.String(), string(route.Outlet), route.Calls}
		same := func(old Flow) bool { return old.Source == found.Source && old.Sink == found.Sink }
		if !slices.ContainsFunc(f.Flows, same) {
			f.Flows = append(f.Flows, found)
		}
	}
}
