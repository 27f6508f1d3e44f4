package outputs

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// Joined puts together what a tool may have split to hide it: each stream's
// lines and columns; its quoted values, all together and key by key; and the two
// streams. Each text comes with and without spaces between its pieces.
func Joined(trace sandboxscan.Trace) iter.Seq[Text] {
	return sequence(func(emit func(Text)) {
		whole := sandboxscan.Sink{Channel: sandboxscan.ChannelStdout}
		stdout, stderr := string(plainStdout(trace)), string(trace.Stderr)
		groups := slices.Concat(joinableMessages(trace.Conversation), joinable(whole, stdout), joinable(sandboxscan.Sink{Channel: sandboxscan.ChannelStderr}, stderr))
		if stdout != "" && stderr != "" {
			both := group{sink: whole}
			both.add(strings.TrimSpace(stdout))
			both.add(strings.TrimSpace(stderr))
			groups = append(groups, both)
		}
		for _, g := range groups {
			if g.pieces > 1 {
				emit(Text{Sink: g.sink, Value: string(g.tight), Joined: true})
				emit(Text{Sink: g.sink, Value: string(g.spaced), Joined: true})
			}
		}
	})
}

// A group joins its pieces as they come, since a list of short strings takes many times their size.
type group struct {
	sink          sandboxscan.Sink
	tight, spaced []byte
	pieces        int
	// startsAlike says that the first two pieces are the same.
	startsAlike bool
}

func (g *group) add(piece string) {
	g.pieces++
	if g.pieces > 1 {
		g.spaced = append(g.spaced, ' ')
	}
	g.startsAlike = g.startsAlike || g.pieces == 2 && string(g.tight) == piece
	g.tight, g.spaced = append(g.tight, piece...), append(g.spaced, piece...)
}

// joinable groups a stream's lines, its quoted values, those of each key, and its columns.
func joinable(sink sandboxscan.Sink, stream string) []group {
	const lines, values, mostKeys, mostInColumns = 0, 1, 100, 1000
	groups := []group{lines: {sink: sink}, values: {sink: sink}}
	var firstLines []string
	for line := range strings.FieldsFuncSeq(stream, func(r rune) bool { return r == '\n' || r == '\r' }) {
		groups[lines].add(line)
		if len(firstLines) < mostInColumns {
			firstLines = append(firstLines, line)
		}
	}
	byKey := map[string]int{}
	for key, text := range quotedValues(stream) {
		groups[values].add(text)
		if byKey[key] == 0 && len(byKey) < mostKeys {
			byKey[key], groups = len(groups), append(groups, group{sink: sink})
		}
		if i := byKey[key]; i > 0 {
			groups[i].add(text)
		}
	}
	return append(groups, columns(sink, firstLines)...)
}

// joinableMessages returns the short strings of each message, and of all messages key by key.
func joinableMessages(c *sandboxscan.Conversation) (groups []group) {
	const longestPiece, mostGroups = 512, 1000
	byKey, seen := map[string]int{}, map[string]bool{}
	for m := range distinctMessages(c) {
		own := group{sink: m.sink("")}
		for leaf := range Leaves(m.raw) {
			if !leaf.IsString || len(leaf.Text) > longestPiece || slices.Contains([]string{"jsonrpc", "type", "method"}, leaf.Key) {
				continue
			}
			own.add(leaf.Text)
			if _, known := byKey[leaf.Key]; !known && len(groups) < mostGroups {
				byKey[leaf.Key], groups = len(groups), append(groups, group{sink: own.sink})
			}
			if i, known := byKey[leaf.Key]; known && !seen[leaf.Text] {
				remember(seen, leaf.Text)
				groups[i].add(leaf.Text)
			}
		}
		if len(groups) < mostGroups {
			groups = append(groups, own)
		}
	}
	return groups
}

// columns groups the nth words of lines that have the same first word, where those words vary.
func columns(sink sandboxscan.Sink, lines []string) (groups []group) {
	const mostWords = 16
	type place struct {
		firstWord string
		index     int
	}
	known := map[place]int{}
	for _, line := range lines {
		words := strings.Fields(line[:min(len(line), 1024)])
		for i := 1; i < min(len(words), mostWords); i++ {
			at := place{words[0], i}
			if _, ok := known[at]; !ok {
				known[at], groups = len(groups), append(groups, group{sink: sink})
			}
			groups[known[at]].add(words[i])
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g.pieces < 3 || g.startsAlike })
}

// quotedValues yields each quoted string that is no key, with the last key before
// it. It takes any text, since pieces may stand in broken JSON or in a log.
func quotedValues(stream string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		key, open, more := "", -1, true
		for i := 0; more && i < len(stream); i++ {
			switch {
			case stream[i] == '\n':
				open = -1
			case stream[i] == '\\' && open >= 0:
				i++
			case stream[i] == '"' && open < 0:
				open = i
			case stream[i] == '"':
				text := stream[open+1 : i]
				if strings.Contains(text, `\`) {
					_ = json.Unmarshal([]byte(stream[open:i+1]), &text) // or it stays as written
				}
				open = -1
				if strings.HasPrefix(stream[i+1:], ":") {
					key = text
				} else {
					more = yield(key, text)
				}
			}
		}
	}
}
