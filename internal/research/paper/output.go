package paper

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// maxListed is the length at which each list is cut, since a tool that floods its
// output could make hundreds of megabytes of JSON. The summary counts everything.
const maxListed = 10_000

// An Output is the JSON of the paper's command line, and a few keys of ours.
type Output struct {
	SchemaVersion int            `json:"schema_version"`
	Exec          Exec           `json:"exec"`
	Sources       []SourceRecord `json:"sources"`
	Sinks         []SinkRecord   `json:"sinks"`
	Flows         []FlowRecord   `json:"flows"`
	Summary       Summary        `json:"summary"`
	// Events are the denied calls and the trap, if any.
	Events []sandboxscan.Event `json:"events"`
}

// Exec describes the run.
type Exec struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	// ExitCode is -1 if the tool trapped or was stopped.
	ExitCode   int64              `json:"exit_code"`
	DurationMS int64              `json:"duration_ms"`
	Truncated  bool               `json:"truncated"`
	End        sandboxscan.Ending `json:"end"`
	Fuel       uint64             `json:"fuel"`
}

// A SourceRecord is a variable (Key and Value), a file (Path and Content) or a download (URL and Content).
type SourceRecord struct {
	Type    snippet.SourceType `json:"type"`
	Key     string             `json:"key,omitempty"`
	Value   *string            `json:"value,omitempty"`
	Path    string             `json:"path,omitempty"`
	URL     string             `json:"url,omitempty"`
	Content string             `json:"content,omitempty"`
}

// A SinkRecord is a line of stdout (Line), a prompt in JSON (Key and Value) or a value that the tool returned (Path and Value).
type SinkRecord struct {
	Type  snippet.SinkType `json:"type"`
	Line  string           `json:"line,omitempty"`
	Key   string           `json:"key,omitempty"`
	Path  string           `json:"path,omitempty"`
	Value *string          `json:"value,omitempty"`
}

// A FlowRecord joins a source to a type of sink.
type FlowRecord struct {
	SourceID   string           `json:"source_id"`
	SinkType   snippet.SinkType `json:"sink_type"`
	Snippet    string           `json:"snippet"`
	Confidence string           `json:"confidence"`
}

// Summary has the counts that the paper's tables give.
type Summary struct {
	NumSources int  `json:"num_sources"`
	NumSinks   int  `json:"num_sinks"`
	NumFlows   int  `json:"num_flows"`
	HasFlow    bool `json:"has_external_to_prompt_flow"`
}

// A Run is what an [Output] describes.
type Run struct {
	World    sandboxscan.World
	Trace    sandboxscan.Trace
	Duration time.Duration
	// DataDir is the host's folder that the tool saw as /data.
	DataDir string
}

// Describe applies a method to a run. It searches all of the output, and quotes
// at most maxOutput bytes of each stream.
func Describe(method snippet.Method, run Run, maxOutput int) Output {
	sources, sinks := method.Sources(run.World, run.Trace), method.Sinks(run.Trace)
	for i, source := range sources {
		if source.Type == snippet.FileRead { // the paper names a file by its path on the host
			sources[i].Name = filepath.Join(run.DataDir, strings.TrimPrefix(source.Name, worlds.DataFolder+"/"))
		}
	}
	flows := method.Hits(sources, sinks)
	events := slices.DeleteFunc(slices.Clone(run.Trace.Events), func(e sandboxscan.Event) bool {
		return !e.Denied && e.Kind != sandboxscan.EventTrap
	})
	return Output{
		SchemaVersion: 1,
		Exec:          describeExec(run, maxOutput),
		Sources:       describeFirst(sources, describeSource),
		Sinks:         describeFirst(sinks, describeSink),
		Flows:         describeFirst(flows, describeFlow),
		Summary:       Summary{len(sources), len(sinks), len(flows), len(flows) > 0},
		Events:        events[:min(len(events), maxListed)],
	}
}

// describeFirst describes up to maxListed items.
func describeFirst[Item, Record any](items []Item, describe func(Item) Record) []Record {
	records := make([]Record, min(len(items), maxListed))
	for i := range records {
		records[i] = describe(items[i])
	}
	return records
}

func describeFlow(hit snippet.Hit) FlowRecord {
	return FlowRecord{string(hit.Source.Type) + ": " + hit.Source.Name, hit.Sink.Type, hit.Snippet, "high"}
}

func describeExec(run Run, maxOutput int) Exec {
	trace := run.Trace
	exec := Exec{
		Stdout:     quote.Cut(string(trace.Stdout), maxOutput),
		Stderr:     quote.Cut(string(trace.Stderr), maxOutput),
		ExitCode:   -1,
		DurationMS: run.Duration.Milliseconds(),
		Truncated:  max(len(trace.Stdout), len(trace.Stderr)) > maxOutput,
		End:        trace.End,
		Fuel:       trace.Fuel,
	}
	if trace.End.Status == sandboxscan.Exited {
		exec.ExitCode = int64(trace.End.ExitCode)
	}
	return exec
}

func describeSource(s snippet.Supplied) SourceRecord {
	switch s.Type {
	case snippet.EnvVar:
		return SourceRecord{Type: s.Type, Key: s.Name, Value: &s.Content}
	case snippet.FileRead:
		return SourceRecord{Type: s.Type, Path: s.Name, Content: s.Content}
	}
	return SourceRecord{Type: s.Type, URL: s.Name, Content: s.Content}
}

func describeSink(s snippet.Printed) SinkRecord {
	switch s.Type {
	case snippet.StdoutPrompt:
		return SinkRecord{Type: s.Type, Line: s.Text}
	case snippet.JSONPrompt:
		return SinkRecord{Type: s.Type, Key: s.Key, Value: &s.Text}
	}
	return SinkRecord{Type: s.Type, Path: s.Place.Position, Value: &s.Text}
}
