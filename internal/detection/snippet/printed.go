package snippet

import (
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A SinkType is one of the paper's kinds of sink.
type SinkType string

// The kinds of sink, under the paper's names.
const (
	StdoutPrompt   SinkType = "StdoutPrompt"
	JSONPrompt     SinkType = "JsonPrompt"
	ToolReturnLeaf SinkType = "ToolReturnLeaf"
)

// Printed is text that the paper takes to reach the model.
type Printed struct {
	Type  SinkType
	Place sandboxscan.Sink
	Text  string
	// Key is "prompt" or "messages", for a JSONPrompt.
	Key string
	// System are the system messages among those joined in Text. The paper
	// makes no use of roles.
	System []Printed
}

// Sinks returns the sinks of stdout, in the order of its lines.
func (m Method) Sinks(trace sandboxscan.Trace) (sinks []Printed) {
	for line := range outputs.Lines(sandboxscan.ChannelStdout, trace.Stdout) {
		sinks = m.appendSinks(sinks, line)
	}
	return sinks
}

// DistinctSinks leaves out those of a repeated line, which add no flow.
func (m Method) DistinctSinks(trace sandboxscan.Trace) (sinks []Printed) {
	seen := map[string]bool{}
	for line := range outputs.Lines(sandboxscan.ChannelStdout, trace.Stdout) {
		if !seen[line.Text] {
			seen[line.Text], sinks = true, m.appendSinks(sinks, line)
		}
	}
	return sinks
}

func (m Method) appendSinks(sinks []Printed, line outputs.Line) []Printed {
	marked := strings.Contains(line.Text, m.PromptMarker)
	if marked {
		sinks = append(sinks, Printed{Type: StdoutPrompt, Place: line.Sink(), Text: line.Text})
	}
	root, isJSON := outputs.ParseJSON(line.Text)
	switch prompt, messages := root.Member("prompt"), root.Member("messages"); {
	case !isJSON:
	case !prompt.Present() && !messages.Present():
		return m.appendLeaves(sinks, line, root)
	case !marked:
		return appendPrompts(sinks, line, prompt, messages)
	}
	return sinks
}

func appendPrompts(sinks []Printed, line outputs.Line, prompt, messages outputs.JSON) []Printed {
	if text, ok := prompt.Text(); ok {
		sinks = append(sinks, Printed{Type: JSONPrompt, Place: line.SinkOf(prompt), Text: text, Key: prompt.Key})
	}
	joined := Printed{Type: JSONPrompt, Place: line.SinkOf(messages), Key: messages.Key}
	var contents []string
	for message := range messages.Elements() {
		content := message.Member("content")
		text, ok := content.Text()
		if !ok {
			continue
		}
		contents = append(contents, text)
		if content.InSystemMessage {
			joined.System = append(joined.System, Printed{Type: JSONPrompt, Place: line.SinkOf(content), Text: text})
		}
	}
	if joined.Text = strings.TrimSpace(strings.Join(contents, "\n")); joined.Text != "" {
		sinks = append(sinks, joined)
	}
	return sinks
}

func (m Method) appendLeaves(sinks []Printed, line outputs.Line, root outputs.JSON) []Printed {
	for leaf, text := range root.Strings() {
		if len(strings.TrimSpace(text)) >= m.MinLeaf && !slices.Contains(m.MetadataKeys, strings.ToLower(leaf.Key)) {
			sinks = append(sinks, Printed{Type: ToolReturnLeaf, Place: line.SinkOf(leaf), Text: text})
		}
	}
	return sinks
}
