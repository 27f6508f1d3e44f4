package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

var (
	counted = regexp.MustCompile(`^(line|fd) \d+$|\[\d+\]`)
	number  = regexp.MustCompile(`\b(0x[0-9a-f]+|\d+)\b`)
	process = regexp.MustCompile(`^/proc/\d+`)
	subject = regexp.MustCompile(`^(tool|prompt) [^,]*`)
	step    = regexp.MustCompile(`[^./, ]+`)
)

// place returns what stays the same of a sink's position.
func place(f sandboxscan.Finding, blank *strings.Replacer) string {
	position, name := blank.Replace(f.Sink.Position), ""
	switch f.Sink.Channel {
	case sandboxscan.ChannelModule:
		// An offset moves with each build, so what is there has to tell two apart.
		what := f.Evidence
		if f.Behaviour == sandboxscan.Leak {
			what, _, _ = strings.Cut(strings.TrimSuffix(f.Message, "."), ". ")
		}
		return number.ReplaceAllString(position+" "+blank.Replace(what), "")
	case sandboxscan.ChannelPath:
		return placeOfPath(position, f.Source != "tool")
	case sandboxscan.ChannelSend:
		if labels := strings.Split(position, "."); slices.ContainsFunc(labels, isData) {
			position = blanked + "." + strings.Join(labels[max(0, len(labels)-2):], ".")
		}
	case sandboxscan.ChannelMCP:
		// However odd a tool's name looks, it is a name.
		name = subject.FindString(position)
	}
	return name + step.ReplaceAllStringFunc(counted.ReplaceAllString(position[len(name):], ""), func(text string) string {
		if isData(text) {
			return blanked
		}
		return text
	})
}

// placeOfPath keeps only the first folder of a path that carries a secret, in whatever form.
func placeOfPath(path string, carriesSecret bool) string {
	steps := strings.Split(path, "/")
	end := slices.IndexFunc(steps, isData)
	if carriesSecret && (end < 0 || end > 2) {
		end = min(2, len(steps)-1)
	}
	if end >= 0 {
		path = strings.Join(append(steps[:end], blanked), "/")
	}
	return process.ReplaceAllString(path, "/proc/"+blanked)
}

var (
	longWord = regexp.MustCompile(`[0-9A-Za-z]{8,}`)
	notWords = regexp.MustCompile(`\d{6}|\d[A-Za-z]+\d+[A-Za-z]+\d|^[a-f]*\d[0-9a-f]*$|^.{40}`)
	seam     = regexp.MustCompile(`[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]`)
)

// isData reports whether a name seems to be a secret in some encoding, or an id drawn by chance.
func isData(name string) bool {
	return strings.Contains(name, blanked) || slices.ContainsFunc(longWord.FindAllString(name, -1), func(word string) bool {
		return notWords.MatchString(word) || len(word) >= 16 && 4*len(seam.FindAllString(word, -1)) > len(word)+4
	})
}
