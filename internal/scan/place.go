package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

var (
	lineOrIndex = regexp.MustCompile(`^(line|fd) \d+$|\[\d+\]`)
	number      = regexp.MustCompile(`\b(0x[0-9a-f]+|\d+)\b`)
	process     = regexp.MustCompile(`^/proc/\d+`)
	subject     = regexp.MustCompile(`^(tool|prompt) [^,]*`)
	// step is one name in a path, a host or a JSON path.
	step = regexp.MustCompile(`[^./, ]+`)
)

// place returns the part of a sink's position that goes into a fingerprint. It leaves out what
// would differ in the next scan of the same tool: offsets, line numbers, secrets and random ids.
func place(f sandboxscan.Finding, blank *strings.Replacer) string {
	position, name := blank.Replace(f.Sink.Position), ""
	switch f.Sink.Channel {
	case sandboxscan.ChannelModule, sandboxscan.ChannelSource:
		// An offset or a line moves with each build, so two findings are told apart by what was found there.
		what := f.Evidence
		if f.Behaviour == sandboxscan.Leak {
			what, _, _ = strings.Cut(strings.TrimSuffix(f.Message, "."), ". ")
		}
		return number.ReplaceAllString(position+" "+blank.Replace(what), "")
	case sandboxscan.ChannelPath:
		return placeOfPath(position, f.Source != rules.FromTool)
	case sandboxscan.ChannelFile:
		return outputs.FileKey(placeOfPath(position, false))
	case sandboxscan.ChannelSend:
		if labels := strings.Split(position, "."); slices.ContainsFunc(labels, isData) {
			position = blanked + "." + strings.Join(labels[max(0, len(labels)-2):], ".")
		}
	case sandboxscan.ChannelMCP:
		// A tool's name is kept even if it looks random.
		name = subject.FindString(position)
	}
	return name + step.ReplaceAllStringFunc(lineOrIndex.ReplaceAllString(position[len(name):], ""), func(text string) string {
		if isData(text) {
			return blanked
		}
		return text
	})
}

// placeOfPath cuts a path at its first name that looks like data. If the path carries
// a secret, which may be encoded to look like any name, it keeps only the first folder.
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
	// notWords matches long runs of digits, digits among letters, hex, and whatever is too long for a word.
	notWords = regexp.MustCompile(`\d{6}|\d[A-Za-z]+\d+[A-Za-z]+\d|^[a-f]*\d[0-9a-f]*$|^.{40}`)
	// A seam is a change of case or to a digit. Base64 has one at about every third character, and camelCase far fewer.
	seam = regexp.MustCompile(`[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]`)
)

// isData reports whether a name seems to be a secret in some encoding, or an id drawn by chance.
func isData(name string) bool {
	return strings.Contains(name, blanked) || slices.ContainsFunc(longWord.FindAllString(name, -1), func(word string) bool {
		return notWords.MatchString(word) || len(word) >= 16 && 4*len(seam.FindAllString(word, -1)) > len(word)+4
	})
}
