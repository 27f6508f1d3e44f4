package outputs

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// Joined yields texts that undo a split: each stream's lines and columns; its
// quoted values, all together and key by key; and the two streams. Each comes
// with and without spaces between its pieces.
func Joined(trace sandboxscan.Trace) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		whole := sandboxscan.Sink{Channel: sandboxscan.ChannelStdout}
		stdout, groups := trace.Stdout, []group(nil)
		if c := trace.Conversation; c != nil {
			stdout, groups = c.Stray, joinableMessages(c)
		}
		groups = append(groups, joinable(whole, string(stdout))...)
		groups = append(groups, joinable(sandboxscan.Sink{Channel: sandboxscan.ChannelStderr}, string(trace.Stderr))...)
		if len(stdout) > 0 && len(trace.Stderr) > 0 {
			both := group{sink: whole}
			both.add(strings.TrimSpace(string(stdout)))
			both.add(strings.TrimSpace(string(trace.Stderr)))
			groups = append(groups, both)
		}
		for _, g := range groups {
			for _, joined := range [][]byte{g.tight, g.spaced} {
				if g.pieces > 1 && !yield(Text{Sink: g.sink, Value: string(joined), Joined: true}) {
					return
				}
			}
		}
	}
}

// A group joins its pieces as they come, since a list of short ones takes many times their size.
type group struct {
	sink          sandboxscan.Sink
	tight, spaced []byte
	pieces        int
	// startsAlike says that the first two are the same.
	startsAlike bool
}

func (g *group) add(piece string) {
	if g.pieces++; g.pieces > 1 {
		g.spaced = append(g.spaced, ' ')
	}
	g.startsAlike = g.startsAlike || g.pieces == 2 && string(g.tight) == piece
	g.tight, g.spaced = append(g.tight, piece...), append(g.spaced, piece...)
}

func joinable(sink sandboxscan.Sink, stream string) []group {
	const lines, values, mostKeys, mostInColumns = 0, 1, 100, 1000
	groups := []group{lines: {sink: sink}, values: {sink: sink}}
	var firstLines []string
	for line := range strings.FieldsFuncSeq(stream, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if groups[lines].add(line); len(firstLines) < mostInColumns {
			firstLines = append(firstLines, line)
		}
	}
	byKey := map[string]int{}
	key := ""
	for text, isKey := range quoted(stream) {
		if isKey {
			key = text
			continue
		}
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

// columns returns, of lines that start alike, each place at which their words vary.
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

// quoted yields JSON's strings in the order written, even from broken JSON,
// and says which are keys.
func quoted(stream string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		open := -1
		for i := 0; i < len(stream); i++ {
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
				if open = -1; !yield(text, strings.HasPrefix(stream[i+1:], ":")) {
					return
				}
			}
		}
	}
}
