package metadata

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/outputs"
	"github.com/sandboxscan/sandboxscan/internal/safe"
)

// Changed returns a finding for each definition in a conversation that is not
// as it was first listed among the vetted ones. A new one counts only if it is poisoned.
func (r *Reader) Changed(c *sandboxscan.Conversation, vetted []mcp.Item) (findings []sandboxscan.Finding) {
	type identity struct {
		kind mcp.Kind
		name string
	}
	first := map[identity][]mcp.Item{}
	for _, item := range vetted {
		if id := (identity{item.Kind, item.Name}); first[id] == nil || first[id][0].Listing == item.Listing {
			first[id] = append(first[id], item)
		}
	}
	var said map[string]bool
	for _, item := range mcp.Items(c) {
		before := first[identity{item.Kind, item.Name}]
		isSame := func(old mcp.Item) bool { return string(old.Definition) == string(item.Definition) }
		if len(vetted) == 0 || slices.ContainsFunc(before, isSame) && before[0].Listing == 0 {
			continue
		}
		finding := sandboxscan.Finding{Rule: RuleRugPull, Severity: sandboxscan.Warning, Behaviour: sandboxscan.RugPull, Source: "tool"}
		poisoned := r.judge(item)
		if poisoned != nil && (before == nil || before[0].Listing > 0 || r.judge(before[0]) == nil) {
			finding.Severity, finding.Sink, finding.Evidence = sandboxscan.Error, poisoned.Sink, poisoned.Evidence
			finding.Message = "The metadata gives orders that it did not give when it was first listed."
			findings = append(findings, finding)
			continue
		}
		// Resources are data, and come and go.
		if before == nil || item.Kind == mcp.Resource {
			continue
		}
		if said == nil {
			said = wordsSaid(c)
		}
		if path, was, is, changed := firstChange(before[0], item, said); changed {
			finding.Sink = sandboxscan.Sink{Channel: sandboxscan.ChannelMCP, Position: item.Subject() + ", " + path}
			finding.Message, finding.Evidence = "A definition changes after it was first listed.", "it was "+was+", and became "+is
			findings = append(findings, finding)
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

// firstChange overlooks what changes in honest servers: numbers and ids in text,
// plurals, our own words, the order of lists, and the choices of an enum.
func firstChange(before, after mcp.Item, said map[string]bool) (path, was, is string, changed bool) {
	fields := func(item mcp.Item) (paths []string, texts map[string]string) {
		texts = map[string]string{}
		for leaf, isKey := range outputs.LeavesAndKeys(item.Definition) {
			path := index.ReplaceAllString(leaf.Path, "[]")
			if isKey && leaf.Key != "properties" || leaf.Key == "enum" || item.Kind == mcp.Server && path != "instructions" {
				continue
			}
			if _, known := texts[path]; !known {
				paths = append(paths, path)
			}
			texts[path] = strings.TrimSpace(texts[path] + " " + leaf.Text)
		}
		return paths, texts
	}
	gist := func(text string) []string {
		var words []string
		for _, w := range word.FindAllString(strings.ToLower(text), -1) {
			if !said[w] && !strings.ContainsAny(w, "0123456789") || w == "true" || w == "false" {
				words = append(words, strings.TrimSuffix(w, "s"))
			}
		}
		slices.Sort(words)
		return slices.Compact(words)
	}
	oldPaths, old := fields(before)
	newPaths, current := fields(after)
	for _, path := range slices.Concat(newPaths, oldPaths) {
		if (old[path] == "") != (current[path] == "") || !slices.Equal(gist(old[path]), gist(current[path])) {
			d := outputs.FirstDifference(sandboxscan.ChannelMCP, old[path], current[path])
			return path, quoted(d.First), quoted(d.Second), true
		}
	}
	return "", "", "", false
}

func quoted(text string) string {
	if text == "" {
		return "absent"
	}
	return `"` + safe.Shorten(text, 160) + `"`
}
