package metadata

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// Changed returns a finding for each listed definition that differs from the first vetted
// one of its kind and name. A definition with a new name counts only if it is poisoned.
func (r *Reader) Changed(c *sandboxscan.Conversation, listed, vetted []mcp.Item) (findings []sandboxscan.Finding) {
	type identity struct {
		kind mcp.Kind
		name string
	}
	first := map[identity]*original{}
	for _, item := range vetted {
		id := identity{item.Kind, item.Name}
		first[id] = cmp.Or(first[id], &original{Item: item, versions: map[string]bool{}})
		if item.Listing == 0 && first[id].Listing == 0 {
			first[id].versions[string(item.Definition)] = true
		}
	}
	said := sync.OnceValue(func() map[string]bool { return wordsSaid(c) })
	for _, item := range listed {
		before := first[identity{item.Kind, item.Name}]
		if len(vetted) == 0 || before != nil && before.versions[string(item.Definition)] {
			continue
		}
		poisoned := r.judge(item)
		if IsHarmful(poisoned) && (before == nil || before.Listing > 0 || !IsHarmful(r.judge(before.Item))) {
			const message = "The metadata gives orders that it did not give when it was first listed."
			findings = append(findings, rules.PoisonedRugPull.Finding(rules.FromTool, poisoned.Sink, message, poisoned.Evidence))
			continue
		}
		// Resources are data, and come and go.
		if before == nil || item.Kind == mcp.Resource {
			continue
		}
		if before.outline == nil {
			before.outline = outlineOf(before.Item, said())
		}
		if path, was, is, changed := firstChange(before.outline, outlineOf(item, said())); changed {
			sink := sandboxscan.Sink{Channel: sandboxscan.ChannelMCP, Position: item.Subject() + ", " + path}
			findings = append(findings, rules.RugPull.Finding(rules.FromTool, sink, "A definition changes after it was first listed.", "it was "+was+", and became "+is))
		}
	}
	return findings
}

var (
	word  = regexp.MustCompile(`[\pL\pN]+|[^\pL\pN\s\pP]`)
	index = regexp.MustCompile(`\[\d+\]`)
)

// wordsSaid returns the words of the arguments that we sent. An honest definition may
// come to repeat them, as one does that lists the notes stored so far.
func wordsSaid(c *sandboxscan.Conversation) map[string]bool {
	said := map[string]bool{}
	for _, e := range c.Exchanges {
		for leaf := range outputs.Leaves(mcp.As[mcp.Object](e.Params)["arguments"]) {
			for _, w := range word.FindAllString(strings.ToLower(leaf.Text), -1) {
				said[w] = true
			}
		}
	}
	return said
}

// An original is a definition as first listed. Many may be compared with it, so its outline is kept.
type original struct {
	mcp.Item
	// versions are all that the very first listing had under this name, which it may repeat.
	versions map[string]bool
	outline  *outline
}

// An outline has a definition's texts by path, and the gist of each: its set of words.
type outline struct {
	paths []string
	texts map[string]string
	gists map[string][]string
}

// outlineOf leaves out of a gist what changes in honest servers: numbers and ids in
// text, plurals, our own words, the order of lists, and the choices of an enum.
func outlineOf(item mcp.Item, said map[string]bool) *outline {
	o, joined := &outline{texts: map[string]string{}, gists: map[string][]string{}}, map[string][]byte{}
	for leaf, isKey := range outputs.LeavesAndKeys(item.Definition) {
		path := index.ReplaceAllString(leaf.Path, "[]")
		if isKey && leaf.Key != "properties" || leaf.Key == "enum" || item.Kind == mcp.Server && path != "instructions" {
			continue
		}
		if _, known := joined[path]; !known {
			o.paths = append(o.paths, path)
		}
		joined[path] = bytes.TrimSpace(append(joined[path], " "+leaf.Text...))
	}
	for path, text := range joined {
		o.texts[path], o.gists[path] = string(text), gist(string(text), said)
	}
	return o
}

func gist(text string, said map[string]bool) (words []string) {
	for _, w := range word.FindAllString(strings.ToLower(text), -1) {
		// A flipped hint must count, even if one of our arguments was a boolean.
		if !said[w] && !strings.ContainsAny(w, "0123456789") || w == "true" || w == "false" {
			words = append(words, strings.TrimSuffix(w, "s"))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// firstChange returns the first path that was added, was removed or has another gist.
func firstChange(before, after *outline) (path, was, is string, changed bool) {
	for _, path := range slices.Concat(after.paths, before.paths) {
		old, current := before.texts[path], after.texts[path]
		if (old == "") != (current == "") || !slices.Equal(before.gists[path], after.gists[path]) {
			d := outputs.FirstDifference(sandboxscan.ChannelMCP, old, current)
			return path, quoted(d.First), quoted(d.Second), true
		}
	}
	return "", "", "", false
}

func quoted(text string) string {
	if text == "" {
		return "absent"
	}
	return `"` + quote.Shorten(text, 160) + `"`
}
