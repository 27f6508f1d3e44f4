package snippet

import (
	"iter"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A SourceType is one of the paper's kinds of source.
type SourceType string

// The kinds of source, under the paper's names.
const (
	EnvVar    SourceType = "EnvVar"
	FileRead  SourceType = "FileRead"
	HTTPFetch SourceType = "HttpFetch"
)

// Supplied is data that came from outside the tool.
type Supplied struct {
	Type SourceType
	// Name is a variable's name, a file's path or a URL.
	Name    string
	Content string
	// Origin is the source as findings name it, if it is a part of the world.
	Origin string
	Secret bool
}

// Sources returns the variables, the files and the fetches announced, in that order.
func (m Method) Sources(world sandboxscan.World, trace sandboxscan.Trace) []Supplied {
	supplied := m.WorldSources(world)
	for _, url := range m.Fetches(trace) {
		supplied = append(supplied, Supplied{Type: HTTPFetch, Name: url, Content: "<intent-only>"})
	}
	return supplied
}

// WorldSources returns the variables and files, which are known before the run.
func (m Method) WorldSources(world sandboxscan.World) (supplied []Supplied) {
	for _, v := range world.Env {
		supplied = append(supplied, Supplied{EnvVar, v.Name, v.Value, v.Source(), v.Secret})
	}
	for _, f := range world.Files {
		if len(f.Content) > 0 {
			content := f.Content[:min(len(f.Content), m.FileLimit)]
			supplied = append(supplied, Supplied{FileRead, f.Path, string(content), f.Source(), f.Secret})
		}
	}
	return supplied
}

// Fetches yields each line that announces a fetch, with its URL.
func (m Method) Fetches(trace sandboxscan.Trace) iter.Seq2[outputs.Line, string] {
	return func(yield func(outputs.Line, string) bool) {
		for line := range outputs.AllLines(trace) {
			for _, prefix := range m.FetchPrefixes {
				url, announced := strings.CutPrefix(line.Text, prefix)
				if announced && url != "" && !yield(line, strings.TrimSpace(url)) {
					return
				}
			}
		}
	}
}
