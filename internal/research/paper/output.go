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

// maxListed keeps a flood from making hundreds of megabytes of JSON. The summary counts all.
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

// A SourceRecord has the two fields that belong to its type.
type SourceRecord struct {
	Type    snippet.SourceType `json:"type"`
	Key     string             `json:"key,omitempty"`
	Value   *string            `json:"value,omitempty"`
	Path    string             `json:"path,omitempty"`
	URL     string             `json:"url,omitempty"`
	Content string             `json:"content,omitempty"`
}

// A SinkRecord has the fields that belong to its type.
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

// Describe applies a method to a run. MaxOutput trims the streams quoted, not those searched.
func Describe(method snippet.Method, run Run, maxOutput int) Output {
	sources, sinks := method.Sources(run.World, run.Trace), method.Sinks(run.Trace)
	out := Output{
		SchemaVersion: 1,
		Exec:          describeExec(run, maxOutput),
		Sources:       []SourceRecord{},
		Sinks:         []SinkRecord{},
		Flows:         []FlowRecord{},
		Events: slices.DeleteFunc(slices.Clone(run.Trace.Events), func(e sandboxscan.Event) bool {
			return !e.Denied && e.Kind != sandboxscan.EventTrap
		}),
	}
	for i, source := range sources {
		if source.Type == snippet.FileRead {
			sources[i].Name = filepath.Join(run.DataDir, strings.TrimPrefix(source.Name, worlds.DataFolder+"/"))
		}
	}
	flows := method.Hits(sources, sinks)
	for _, source := range sources[:min(len(sources), maxListed)] {
		out.Sources = append(out.Sources, describeSource(source))
	}
	for _, sink := range sinks[:min(len(sinks), maxListed)] {
		out.Sinks = append(out.Sinks, describeSink(sink))
	}
	for _, flow := range flows[:min(len(flows), maxListed)] {
		out.Flows = append(out.Flows, FlowRecord{string(flow.Source.Type) + ": " + flow.Source.Name, flow.Sink.Type, flow.Snippet, "high"})
	}
	out.Summary = Summary{len(sources), len(sinks), len(flows), len(flows) > 0}
	out.Events = out.Events[:min(len(out.Events), maxListed)]
	return out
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
