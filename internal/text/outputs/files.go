package outputs

import (
	"regexp"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
)

// FileSink names a file that a tool wrote as a sink.
func FileSink(path string) sandboxscan.Sink {
	return sandboxscan.Sink{Channel: sandboxscan.ChannelFile, Position: path}
}

// varying matches the words of a path that may differ from run to run: the name of a temporary
// file, a word with a digit or with a capital inside it, and hex that happens to have no digit.
var varying = regexp.MustCompile(`\btmp\w{8}\b|[A-Za-z0-9]*(\d|[A-Za-z][A-Z])[A-Za-z0-9]*|\b([a-f]{2}|[a-f]{4,})\b`)

// FileKey is the same for the paths that one file has in different runs, such as
// with a date or a random id in its name. Several files of a run may share it.
func FileKey(path string) string { return varying.ReplaceAllString(path, "*") }

// writtenTexts emits each file by line. Its name is among the [Paths].
func writtenTexts(trace sandboxscan.Trace, emit func(Text)) {
	offset := len(trace.Stdout) + len(trace.Stderr)
	for _, w := range trace.Written {
		streamTexts(sandboxscan.ChannelFile, w.Content, offset, func(text Text) {
			text.Sink = FileSink(w.Path)
			emit(text)
		})
		offset += len(w.Content)
	}
}

// writtenFields has a field for each file. Those that share a [FileKey] are numbered.
func writtenFields(trace sandboxscan.Trace) (fields []Field) {
	counts := map[string]int{}
	for _, w := range trace.Written {
		key := FileKey(w.Path)
		counts[key]++
		fields = append(fields, Field{"file " + key + " " + strconv.Itoa(counts[key]), FileSink(w.Path), string(w.Content)})
	}
	return fields
}
