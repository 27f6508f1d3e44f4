package detect

import (
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/metadata"
)

// The rules. A static detector's are "static-" and a behaviour.
const (
	ruleSecretLeak    = "secret-leak"
	ruleOnRequest     = "secret-on-request"
	ruleInfluence     = "secret-influence"
	ruleInputToPrompt = "input-to-prompt"
	ruleInjection     = "prompt-injection"
	ruleViolation     = "capability-violation"
	ruleNetworkIntent = "network-intent"
	ruleResourceLimit = "resource-limit"
)

// sourceTool is the source of what the tool does of its own accord.
const sourceTool = "tool"

// maxListed is how many findings of one rule and severity a tool can put in a report.
const maxListed = 20

// A collection keeps a flood of findings short, without letting it push out a
// more severe one.
type collection struct {
	listed []sandboxscan.Finding
	// world is the number of the one being judged, and when a sentence that describes it.
	world  int
	when   string
	seen   map[place]bool
	counts map[group]int
	last   map[group]int // index in listed

	metadata *metadata.Reader
}

type group struct {
	rule     string
	severity sandboxscan.Severity
}

type place struct {
	group
	source string
	sink   sandboxscan.Sink
}

func newCollection() *collection {
	return &collection{seen: map[place]bool{}, counts: map[group]int{}, last: map[group]int{}, metadata: metadata.NewReader()}
}

func (c *collection) add(f sandboxscan.Finding) {
	f.World, f.Message = c.world, f.Message+c.when
	g := group{f.Rule, f.Severity}
	at := place{g, f.Source, f.Sink}
	if c.seen[at] {
		return
	}
	if c.counts[g]++; c.counts[g] <= maxListed {
		c.seen[at], c.last[g] = true, len(c.listed)
		c.listed = append(c.listed, f)
	}
}

func (c *collection) addAll(findings []sandboxscan.Finding) {
	for _, f := range findings {
		c.add(f)
	}
}

// result returns the findings, the most severe first.
func (c *collection) result() sandboxscan.Result {
	for g, i := range c.last {
		if more := c.counts[g] - maxListed; more > 0 {
			c.listed[i].Unlisted = more
			c.listed[i].Message += fmt.Sprintf(" %d more like this are not listed.", more)
		}
	}
	sortBySeverity(c.listed)
	return sandboxscan.Result{Findings: c.listed}
}

func sortBySeverity(findings []sandboxscan.Finding) {
	slices.SortStableFunc(findings, func(a, b sandboxscan.Finding) int {
		switch {
		case a.Severity == b.Severity:
			return 0
		case a.Severity.AtLeast(b.Severity):
			return -1
		}
		return 1
	})
}
