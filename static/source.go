package static

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/source"
	"github.com/sandboxscan/sandboxscan/internal/source/taint"
	"github.com/sandboxscan/sandboxscan/internal/source/tree"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// SourceFacts are what the source of a server says about it. No list is nil.
type SourceFacts struct {
	// Language is "javascript", which TypeScript counts as, or "python".
	Language string              `json:"language"`
	Package  sandboxscan.Package `json:"package,omitzero"`
	// Bytes counts the code that was read, with that of its dependencies.
	Bytes int `json:"bytes"`

	Tools []SourceTool `json:"tools"`
	// Variables are those that it reads, and Hosts those that it may reach, with * for what is not known.
	// Files are the paths that it reads or writes, and Programs those that it starts.
	Variables []Mention `json:"variables"`
	Hosts     []Mention `json:"hosts"`
	Files     []Mention `json:"files"`
	Programs  []Mention `json:"programs"`
	// Links are the hosts that its own strings name, whether it reaches them or not.
	Links   []Mention `json:"links"`
	Strings []Mention `json:"strings"`

	Capabilities []SourceCapability `json:"capabilities"`
	// Inputs describe the secrets and the data that go anywhere: "the variable API_KEY".
	Inputs []string     `json:"inputs"`
	Flows  []SourceFlow `json:"flows"`
	// Unanalysed says of each piece of code that was not analysed why not.
	Unanalysed []string `json:"unanalysed"`
}

// A Place is a line of source.
type Place struct {
	// File is a path from the server's folder, or the name that a source map gives.
	File string `json:"file"`
	Line int    `json:"line"`
	// Built, if a source map gave the file, is the file and line that really run.
	Built string `json:"built,omitempty"`
	// Own is false in a dependency.
	Own bool `json:"own"`
}

func (p Place) String() string { return tree.Place(p).String() }

// A Mention is a name or a text, and the first place that has it.
type Mention struct {
	Value string `json:"value"`
	Place
}

// A SourceTool is a tool that the source registers or lists.
type SourceTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Place
}

// A SourceCapability is something that calls lead to, at the first place where they do.
type SourceCapability struct {
	// Name is one of those in docs/reference/inspect.md. Reachable is true, since no other is listed.
	Name      string `json:"name"`
	Reachable bool   `json:"reachable"`
	Path      []Call `json:"path"`
	Place
}

// A SourceFlow is a way in which an input could reach an output. It need be no leak.
type SourceFlow struct {
	// Source is one of [SourceFacts.Inputs].
	Source string `json:"source"`
	Secret bool   `json:"secret"`
	// Sink is "result", "log", "file", "process" or "request", and Target is the path, program or host.
	Sink       string   `json:"sink"`
	Target     string   `json:"target,omitempty"`
	Calls      []string `json:"calls"`
	Conditions []string `json:"conditions"`
	Place
}

// AnalyzeSource reads the facts of a server in JavaScript, TypeScript or Python, given its first file or its project's
// folder. It runs none of the code. Any variable is taken to be unset or set to anything, and one named like a credential to be a secret.
func AnalyzeSource(ctx context.Context, path string) (*SourceFacts, error) {
	code, err := source.At(path)
	if err != nil {
		return nil, err
	}
	server, err := source.Read(ctx, code)
	if err != nil {
		return nil, err
	}
	home := sandboxscan.Variable{Name: "HOME", Value: worlds.Home(worlds.ForScan(0))}
	result, err := server.Follow(ctx, taint.Start{World: sandboxscan.World{Env: []sandboxscan.Variable{home}}, AnyArguments: true})
	if err != nil {
		return nil, err
	}
	facts := &SourceFacts{
		Language: string(server.Language), Package: code.Package, Tools: []SourceTool{}, Links: []Mention{}, Strings: []Mention{},
		Variables: targetsOf(result, taint.ReadsVariable), Hosts: targetsOf(result, taint.UsesNetwork),
		Files: targetsOf(result, taint.ReadsFile, taint.WritesFile), Programs: targetsOf(result, taint.StartsProcess),
		Capabilities: capabilitiesIn(result), Inputs: []string{}, Flows: []SourceFlow{}, Unanalysed: append([]string{}, result.Gaps...),
	}
	if server.Program != nil {
		facts.Bytes = server.Program.Size
	}
	for _, tool := range result.Tools {
		facts.Tools = append(facts.Tools, SourceTool{tool.Name, tool.Description, Place(tool.Place)})
	}
	facts.addStrings(server.Strings())
	facts.addFlows(result.Flows)
	return facts, nil
}

func withMention(all []Mention, added Mention) []Mention {
	if slices.ContainsFunc(all, func(old Mention) bool { return old.Value == added.Value }) {
		return all
	}
	return append(all, added)
}

func targetsOf(result *taint.Result, capabilities ...string) []Mention {
	all := []Mention{}
	for _, use := range result.Uses {
		if slices.Contains(capabilities, use.Capability) {
			all = withMention(all, Mention{cmp.Or(use.Target, "*"), Place(use.Place)})
		}
	}
	return all
}

func capabilitiesIn(result *taint.Result) []SourceCapability {
	all := []SourceCapability{}
	for _, use := range result.Uses {
		if slices.ContainsFunc(all, func(old SourceCapability) bool { return old.Name == use.Capability }) {
			continue
		}
		path := []Call{}
		for _, function := range use.Calls {
			path = append(path, Call{Function: function})
		}
		all = append(all, SourceCapability{use.Capability, true, path, Place(use.Place)})
	}
	return all
}

var link = regexp.MustCompile(`\b(?:https?|wss?)://[\w.-]+\.[a-z]{2,}`)

func (f *SourceFacts) addStrings(found []source.String) {
	const mostLinks = 1000
	for _, s := range found {
		f.Strings = append(f.Strings, Mention{s.Value, Place(s.Place)})
		for _, address := range link.FindAllString(s.Value, mostLinks) {
			if parsed, err := url.Parse(address); err == nil && s.Place.Own && len(f.Links) < mostLinks {
				f.Links = withMention(f.Links, Mention{parsed.Host, Place(s.Place)})
			}
		}
	}
}

// addFlows lists the secrets first.
func (f *SourceFacts) addFlows(flows []taint.Flow) {
	for _, isSecret := range []bool{true, false} {
		for _, flow := range flows {
			if flow.Source.IsSecret() != isSecret {
				continue
			}
			input := flow.Source.Describe()
			if !slices.Contains(f.Inputs, input) {
				f.Inputs = append(f.Inputs, input)
			}
			f.Flows = append(f.Flows, SourceFlow{input, isSecret, string(flow.Sink.Kind), flow.Sink.Target, append([]string{}, flow.Calls...), flow.ConditionWords(), Place(flow.Place)})
		}
	}
}
