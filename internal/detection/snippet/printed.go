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

// Sinks returns what stdout holds that the paper counts, in the order of its lines.
func (m Method) Sinks(trace sandboxscan.Trace) (printed []Printed) {
	for line := range outputs.Lines(sandboxscan.ChannelStdout, trace.Stdout) {
		printed = m.appendLine(printed, line)
	}
	return printed
}

// DistinctSinks is Sinks without repeated lines, which add no hit.
func (m Method) DistinctSinks(trace sandboxscan.Trace) (printed []Printed) {
	seen := map[string]bool{}
	for line := range outputs.Lines(sandboxscan.ChannelStdout, trace.Stdout) {
		if !seen[line.Text] {
			seen[line.Text], printed = true, m.appendLine(printed, line)
		}
	}
	return printed
}

func (m Method) appendLine(printed []Printed, line outputs.Line) []Printed {
	marked := strings.Contains(line.Text, m.PromptMarker)
	if marked {
		printed = append(printed, Printed{Type: StdoutPrompt, Place: line.Sink(), Text: line.Text})
	}
	root, isJSON := outputs.ParseJSON(line.Text)
	prompt, messages := root.Member("prompt"), root.Member("messages")
	switch {
	case !isJSON:
	case !prompt.Present() && !messages.Present():
		return m.appendLeaves(printed, line, root)
	case !marked:
		return appendPrompts(printed, line, prompt, messages)
	}
	return printed
}

func appendPrompts(printed []Printed, line outputs.Line, prompt, messages outputs.JSON) []Printed {
	if text, ok := prompt.Text(); ok {
		printed = append(printed, Printed{Type: JSONPrompt, Place: line.SinkOf(prompt), Text: text, Key: prompt.Key})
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
	joined.Text = strings.TrimSpace(strings.Join(contents, "\n"))
	if joined.Text != "" {
		printed = append(printed, joined)
	}
	return printed
}

func (m Method) appendLeaves(printed []Printed, line outputs.Line, root outputs.JSON) []Printed {
	for leaf, text := range root.Strings() {
		if len(strings.TrimSpace(text)) >= m.MinLeaf && !slices.Contains(m.MetadataKeys, strings.ToLower(leaf.Key)) {
			printed = append(printed, Printed{Type: ToolReturnLeaf, Place: line.SinkOf(leaf), Text: text})
		}
	}
	return printed
}
