package metadata

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// Changed returns a finding for each definition that a conversation listed and that is not
// as it was first listed among the vetted ones. A new one counts only if it is poisoned.
func (r *Reader) Changed(c *sandboxscan.Conversation, listed, vetted []mcp.Item) (findings []sandboxscan.Finding) {
	type identity struct {
		kind mcp.Kind
		name string
	}
	type version struct {
		identity
		definition string
	}
	first, wasVetted := map[identity]*original{}, map[version]bool{}
	for _, item := range vetted {
		if id := (identity{item.Kind, item.Name}); first[id] == nil || first[id].Listing == item.Listing {
			first[id], wasVetted[version{id, string(item.Definition)}] = cmp.Or(first[id], &original{Item: item}), true
		}
	}
	var said map[string]bool
	for _, item := range listed {
		id := identity{item.Kind, item.Name}
		before := first[id]
		if len(vetted) == 0 || wasVetted[version{id, string(item.Definition)}] && before.Listing == 0 {
			continue
		}
		poisoned := r.judge(item)
		if poisoned != nil && (before == nil || before.Listing > 0 || r.judge(before.Item) == nil) {
			const message = "The metadata gives orders that it did not give when it was first listed."
			findings = append(findings, rules.PoisonedRugPull.Finding(rules.FromTool, poisoned.Sink, message, poisoned.Evidence))
			continue
		}
		// Resources are data, and come and go.
		if before == nil || item.Kind == mcp.Resource {
			continue
		}
		if said == nil {
			said = wordsSaid(c)
		}
		if before.outline == nil {
			before.outline = outlineOf(before.Item, said)
		}
		if path, was, is, changed := firstChange(before.outline, outlineOf(item, said)); changed {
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

// wordsSaid are those of our arguments. A definition may well come to list what we stored.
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
	outline *outline
}

// An outline has a definition's texts by path, and the gist of each.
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
		if !said[w] && !strings.ContainsAny(w, "0123456789") || w == "true" || w == "false" {
			words = append(words, strings.TrimSuffix(w, "s"))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func firstChange(before, after *outline) (path, was, is string, changed bool) {
	for _, paths := range [][]string{after.paths, before.paths} {
		for _, path := range paths {
			if old, current := before.texts[path], after.texts[path]; (old == "") != (current == "") || !slices.Equal(before.gists[path], after.gists[path]) {
				d := outputs.FirstDifference(sandboxscan.ChannelMCP, old, current)
				return path, quoted(d.First), quoted(d.Second), true
			}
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
