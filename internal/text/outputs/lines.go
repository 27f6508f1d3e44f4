package outputs

import (
	"iter"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// A Line is a line of a stream, trimmed and not empty.
type Line struct {
	Channel sandboxscan.Channel
	Number  int
	Text    string
}

// Sink names the line.
func (l Line) Sink() sandboxscan.Sink {
	return sandboxscan.Sink{Channel: l.Channel, Position: "line " + strconv.Itoa(l.Number)}
}

// SinkOf names a value in the line.
func (l Line) SinkOf(value JSON) sandboxscan.Sink {
	return sandboxscan.Sink{Channel: l.Channel, Position: value.Path}
}

// Lines yields the lines of one stream.
func Lines(channel sandboxscan.Channel, stream []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number := 0
		for text := range strings.Lines(string(stream)) {
			number++
			line := Line{channel, number, strings.TrimSpace(text)}
			if line.Text != "" && !yield(line) {
				return
			}
		}
	}
}

// AllLines yields the lines of stdout and then those of stderr.
func AllLines(trace sandboxscan.Trace) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for line := range Lines(sandboxscan.ChannelStdout, trace.Stdout) {
			if !yield(line) {
				return
			}
		}
		Lines(sandboxscan.ChannelStderr, trace.Stderr)(yield)
	}
}
