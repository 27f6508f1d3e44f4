// Package outputs divides all that left a tool into sinks.
//
// It has two views of a trace, and a new [sandboxscan.Channel] needs an entry in
// each: [Texts] is searched for secrets and orders, and wholeChannels is compared
// between runs. Both are in channels.go. Their order decides which sink is named
// when several match, so add at the end.
package outputs

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// Texts yields the texts of every channel. A repeated line is mostly yielded once.
func Texts(trace sandboxscan.Trace) iter.Seq[Text] {
	return sequence(func(emit func(Text)) {
		offset := messageTexts(trace.Conversation, emit)
		streamTexts(sandboxscan.ChannelStdout, plainStdout(trace), offset, emit)
		streamTexts(sandboxscan.ChannelStderr, trace.Stderr, len(trace.Stdout), emit)
		sentTexts(trace, emit)
		pathTexts(trace, emit)
		writtenTexts(trace, emit)
	})
}

// A Field is a piece of output that can be found again in another run.
type Field struct {
	// Key is unique in its run, and the same in the other.
	Key   string
	Sink  sandboxscan.Sink
	Value string
}

// wholeChannels has a field for each channel that is not divided by message, host or file.
func wholeChannels(trace sandboxscan.Trace, stdout []byte) []Field {
	return []Field{
		whole(sandboxscan.ChannelStdout, string(stdout)),
		whole(sandboxscan.ChannelStderr, string(trace.Stderr)),
		whole(sandboxscan.ChannelPath, strings.Join(Paths(trace), "\n")),
		whole(sandboxscan.ChannelExit, strconv.Itoa(int(trace.End.ExitCode))),
	}
}

func whole(channel sandboxscan.Channel, value string) Field {
	return Field{string(channel), sandboxscan.Sink{Channel: channel}, value}
}

// Fields divides all that left a tool finely, to name a sink or to tell noise from a change.
func Fields(trace sandboxscan.Trace) []Field {
	return slices.Concat(messageFields(trace.Conversation), sentFields(trace), wholeChannels(trace, plainStdout(trace)), writtenFields(trace))
}

// Channels is like [Fields], but has exactly one field for each channel, so that any two runs line up.
func Channels(trace sandboxscan.Trace) []Field {
	return append(wholeChannels(trace, trace.Stdout), merged(sandboxscan.ChannelSend, sentFields(trace)), merged(sandboxscan.ChannelFile, writtenFields(trace)))
}

func merged(channel sandboxscan.Channel, fields []Field) Field {
	var all strings.Builder
	for _, field := range fields {
		all.WriteString(field.Value)
	}
	return whole(channel, all.String())
}

// plainStdout leaves out a server's messages, which are a channel of their own.
func plainStdout(trace sandboxscan.Trace) []byte {
	if trace.Conversation != nil {
		return trace.Conversation.Stray
	}
	return trace.Stdout
}

// Size returns the number of bytes that a tool printed, sent or wrote.
func Size(trace sandboxscan.Trace) int {
	size := len(trace.Stdout) + len(trace.Stderr)
	for _, e := range trace.Events {
		size += len(e.Data)
	}
	for _, w := range trace.Written {
		size += len(w.Content)
	}
	return size
}
