package detect

import (
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/metadata"
	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// maxListed is how many findings of one kind a tool can put in a report.
const maxListed = 20

// A collection keeps a flood of findings short, without letting it push out a
// more severe one.
type collection struct {
	listed []sandboxscan.Finding
	// world is the number of the world being judged, and when is a sentence that
	// says how it differs from the given one. Each finding that is added gets both.
	world  int
	when   string
	seen   map[place]bool
	counts map[rules.Kind]int
	last   map[rules.Kind]int // index in listed

	metadata *metadata.Reader
}

// A place tells findings apart: a second one in the same place is a repeat.
type place struct {
	kind   rules.Kind
	source string
	sink   sandboxscan.Sink
}

func newCollection() *collection {
	return &collection{seen: map[place]bool{}, counts: map[rules.Kind]int{}, last: map[rules.Kind]int{}, metadata: metadata.NewReader()}
}

func (c *collection) add(f sandboxscan.Finding) {
	f.World, f.Message = c.world, f.Message+c.when
	at := place{rules.KindOf(f), f.Source, f.Sink}
	if c.seen[at] {
		return
	}
	c.counts[at.kind]++
	if c.counts[at.kind] <= maxListed {
		c.seen[at], c.last[at.kind] = true, len(c.listed)
		c.listed = append(c.listed, f)
	}
}

func (c *collection) addAll(findings []sandboxscan.Finding) {
	for _, f := range findings {
		c.add(f)
	}
}

// hasLike reports whether the collection has a finding that says the same.
func (c *collection) hasLike(f sandboxscan.Finding) bool {
	return slices.ContainsFunc(c.listed, func(old sandboxscan.Finding) bool { return alike(old, f) })
}

// alike reports whether two findings say the same. Two leaks of one secret do, wherever
// they show, and so do two of the user's data to one host.
func alike(a, b sandboxscan.Finding) bool {
	if a.Rule == rules.DataLeak.Rule {
		return a.Rule == b.Rule && a.Sink == b.Sink
	}
	return a.Rule == b.Rule && a.Source == b.Source && a.Behaviour == b.Behaviour && (isLeak(a) || a.Sink == b.Sink)
}

func isLeak(f sandboxscan.Finding) bool {
	return f.Rule == rules.SecretLeak.Rule && f.Behaviour == sandboxscan.Leak
}

// result returns the findings, the most severe first.
func (c *collection) result() sandboxscan.Result {
	for kind, i := range c.last {
		if more := c.counts[kind] - maxListed; more > 0 {
			c.listed[i].Unlisted = more
			c.listed[i].Message += fmt.Sprintf(" %d more like this are not listed.", more)
		}
	}
	order := []sandboxscan.Severity{sandboxscan.Error, sandboxscan.Warning, sandboxscan.Note}
	slices.SortStableFunc(c.listed, func(a, b sandboxscan.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	return sandboxscan.Result{Findings: c.listed}
}
