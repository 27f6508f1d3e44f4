package outputs

import (
	"iter"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A Text is a piece of output as a reader would take it in.
type Text struct {
	Sink  sandboxscan.Sink
	Value string
	// Document is the JSON text in which Value is a string, or empty.
	Document string
	// Previous is the line before, if Value is a line.
	Previous string
	// System says that it is inside a chat message whose role is "system".
	System bool
	// Joined says that it was put together from several pieces.
	Joined bool
	// Offset is roughly the number of bytes of output before it.
	Offset int
}

// sequence makes an iterator of a function that need not check whether the
// caller has stopped. What it emits after that is dropped.
func sequence[T any](produce func(emit func(T))) iter.Seq[T] {
	return func(yield func(T) bool) {
		more := true
		produce(func(value T) { more = more && yield(value) })
	}
}

// streamTexts emits each line that is no repeat, after its strings if it is JSON.
func streamTexts(channel sandboxscan.Channel, stream []byte, offset int, emit func(Text)) {
	// A document may be spread over the whole stream.
	if whole := strings.TrimSpace(string(stream)); strings.Contains(whole, "\n") {
		jsonTexts(Line{Channel: channel, Text: whole}, offset, emit)
	}
	seen, previous := map[string]bool{}, ""
	for line := range Lines(channel, stream) {
		start := offset + 1
		offset = start + len(line.Text)
		if !seen[line.Text] {
			remember(seen, line.Text)
			jsonTexts(line, start, emit)
			// The line too, for its keys and numbers.
			emit(Text{Sink: line.Sink(), Value: line.Text, Previous: previous, Offset: start})
			previous = line.Text
		}
	}
}

func jsonTexts(line Line, offset int, emit func(Text)) {
	root, _ := ParseJSON(line.Text) // if it is no JSON, it has no strings
	for leaf, text := range root.Strings() {
		emit(Text{Sink: line.SinkOf(leaf), Value: text, Document: line.Text, System: leaf.InSystemMessage, Offset: offset})
		offset += len(text)
	}
}

// remember adds a text to a set of bounded size. Once that is full, repeats are searched again.
func remember(seen map[string]bool, text string) {
	const most = 200_000
	if len(seen) < most {
		seen[text] = true
	}
}
