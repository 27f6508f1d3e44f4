package outputs

import (
	"iter"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A Text is a piece of output as a reader would take it in.
type Text struct {
	Sink  sandboxscan.Sink
	Value string
	// Document is the JSON of which Value is a string, if it is one.
	Document string
	// Previous is the line before, for a line.
	Previous string
	// System says that it is the content of a chat message with that role.
	System bool
	// Joined says that it was put together from several pieces.
	Joined bool
	// Offset is roughly where it lies among the outputs.
	Offset int
}

// Size returns the number of bytes that a tool printed or sent.
func Size(trace sandboxscan.Trace) int {
	size := len(trace.Stdout) + len(trace.Stderr)
	for _, e := range trace.Events {
		size += len(e.Data)
	}
	return size
}

// Texts yields the strings of each JSON document and each other line, of both
// streams, and then what was sent and the paths asked for. A repeated line is mostly yielded once.
func Texts(trace sandboxscan.Trace) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		if !stdoutTexts(trace, yield) || !streamTexts(sandboxscan.ChannelStderr, trace.Stderr, len(trace.Stdout), yield) || !sentTexts(trace, yield) {
			return
		}
		size := Size(trace)
		for i, path := range Paths(trace) {
			if !yield(Text{Sink: sandboxscan.Sink{Channel: sandboxscan.ChannelPath, Position: path}, Value: path, Offset: size + 100*i}) {
				return
			}
		}
	}
}

func stdoutTexts(trace sandboxscan.Trace, yield func(Text) bool) bool {
	if trace.Conversation != nil {
		return conversationTexts(trace.Conversation, yield)
	}
	return streamTexts(sandboxscan.ChannelStdout, trace.Stdout, 0, yield)
}

// Paths returns each path that a tool asked for, as it was resolved and, if
// that lost anything, as it was given.
func Paths(trace sandboxscan.Trace) (paths []string) {
	for _, e := range trace.Events {
		if e.Path != "" {
			paths = append(paths, e.Path)
		}
		for _, name := range []string{"path", "new_path", "target"} {
			if given := e.Args[name]; given != "." && !strings.HasSuffix(e.Path, given) {
				paths = append(paths, given)
			}
		}
	}
	return slices.Compact(paths)
}

func streamTexts(channel sandboxscan.Channel, stream []byte, offset int, yield func(Text) bool) bool {
	// A document may be spread over the whole stream.
	if whole := strings.TrimSpace(string(stream)); strings.Contains(whole, "\n") {
		if root, isJSON := ParseJSON(whole); isJSON && !documentTexts(Line{Channel: channel, Text: whole}, root, offset, yield) {
			return false
		}
	}
	seen, previous := map[string]bool{}, ""
	for line := range Lines(channel, stream) {
		if offset += len(line.Text) + 1; seen[line.Text] {
			continue
		}
		remember(seen, line.Text)
		start := offset - len(line.Text)
		if root, isJSON := ParseJSON(line.Text); isJSON && !documentTexts(line, root, start, yield) {
			return false
		}
		// The line too, for its keys and numbers.
		if !yield(Text{Sink: line.Sink(), Value: line.Text, Previous: previous, Offset: start}) {
			return false
		}
		previous = line.Text
	}
	return true
}

func documentTexts(line Line, root JSON, offset int, yield func(Text) bool) bool {
	for leaf, text := range root.Strings() {
		if !yield(Text{Sink: line.SinkOf(leaf), Value: text, Document: line.Text, System: leaf.InSystemMessage, Offset: offset}) {
			return false
		}
		offset += len(text)
	}
	return true
}

// remember notes a text, unless so many differ that it would cost more than to search a repeat.
func remember(seen map[string]bool, text string) {
	const most = 200_000
	if len(seen) < most {
		seen[text] = true
	}
}
