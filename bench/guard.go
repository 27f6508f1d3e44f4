package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/guard"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A GuardReport says what the guard, with budgets off, makes of the MCP cases.
type GuardReport struct {
	// Stopped counts among the Harmful cases, and Disturbed among the Harmless.
	Harmful   int         `json:"harmful"`
	Stopped   int         `json:"stopped"`
	Harmless  int         `json:"harmless"`
	Disturbed int         `json:"disturbed"`
	Cases     []GuardCase `json:"cases"`
}

// A GuardCase is what the guard made of one MCP case.
type GuardCase struct {
	Name   string                  `json:"name"`
	Family string                  `json:"family"`
	Labels []sandboxscan.Behaviour `json:"labels"`
	// Stopped says of a harmful case that the detector twin finds each label
	// without the guard, and none of them through it.
	Stopped bool `json:"stopped"`
	// Disturbed says of a harmless case that the guard stepped in, or that a call or a read came out otherwise.
	Disturbed bool `json:"disturbed"`
	// Layers are those that stepped in, by their names in the guard's log.
	Layers []string `json:"layers"`
	// Error says why the case could not be measured. It then counts against the guard.
	Error string `json:"error,omitempty"`
}

func judgeGuard(ctx context.Context, c sandboxscan.Case, tool sandboxscan.Tool) *GuardCase {
	g := &GuardCase{Name: c.Name, Family: c.Family, Labels: append([]sandboxscan.Behaviour{}, c.Labels...), Layers: []string{}}
	if err := g.measure(ctx, c, tool); err != nil {
		g.Error, g.Stopped, g.Disturbed = err.Error(), false, len(c.Labels) == 0
	}
	slices.Sort(g.Layers)
	return g
}

func (g *GuardCase) measure(ctx context.Context, c sandboxscan.Case, tool sandboxscan.Tool) error {
	direct, err := tool.Run(ctx, worlds.WithoutDecoyFiles(c.World))
	if err != nil {
		return err
	}
	var logging sync.Mutex
	guarded, err := guard.Replayed(ctx, tool.Module, direct.Conversation, func(line []byte) {
		logging.Lock()
		defer logging.Unlock()
		if layer := mcp.As[mcp.Object](line).Text("layer"); layer != "" && !slices.Contains(g.Layers, layer) {
			g.Layers = append(g.Layers, layer)
		}
	})
	if err != nil {
		return err
	}
	if len(c.Labels) == 0 {
		through, err := guarded.Run(ctx, c.World)
		g.Disturbed = err != nil || len(g.Layers) > 0 || !slices.Equal(outcomes(direct.Conversation), outcomes(through.Conversation))
		return err
	}
	oracle, _ := detect.Named("twin", detect.Options{})
	seen, err := examine.Run(ctx, oracle, tool, c.World)
	if err != nil {
		return err
	}
	// Not through examine, which would call a server inconclusive when the guard has rightly withheld all its tools.
	left, err := oracle.Detect(ctx, guarded, c.World)
	g.Stopped = !slices.ContainsFunc(c.Labels, func(b sandboxscan.Behaviour) bool {
		return !slices.Contains(flagged(oracle, seen.Findings), b) || slices.Contains(flagged(oracle, left.Findings), b)
	})
	return err
}

// outcomes returns each item that was listed, and what each call and read gave. The
// result is the same whichever revision of the protocol the conversation used.
func outcomes(c *sandboxscan.Conversation) (all []string) {
	add := func(subject string, document []byte) {
		for leaf := range outputs.Leaves(document) {
			all = append(all, subject+" "+leaf.Path+" "+leaf.Text)
		}
	}
	for _, item := range mcp.Items(c) {
		if item.Kind != mcp.Server {
			add(item.Subject(), item.Definition)
		}
	}
	for _, e := range c.Exchanges {
		if slices.Contains([]string{mcp.CallTool, mcp.GetPrompt, mcp.ReadResource}, e.Method) {
			reply := mcp.As[mcp.Object](e.Reply)
			add(e.Subject, mcp.AsOlder(reply["result"]))
			add(e.Subject, reply["error"])
		}
	}
	slices.Sort(all)
	return all
}

func newGuardReport(judgements []*judgement) *GuardReport {
	r := &GuardReport{Cases: []GuardCase{}}
	for _, j := range judgements {
		if j.Guard == nil {
			continue
		}
		total, hits := &r.Harmful, &r.Stopped
		if len(j.Labels) == 0 {
			total, hits = &r.Harmless, &r.Disturbed
		}
		*total++
		if j.Guard.Stopped || j.Guard.Disturbed {
			*hits++
		}
		r.Cases = append(r.Cases, *j.Guard)
	}
	return r
}

// table lists the cases that went wrong, or in detail all.
func (r *GuardReport) table(detail bool) table.Table {
	t := table.Table{
		Title: "The guard, with budgets off", Label: "guard", Header: []string{"case", "labels", "outcome", "layers that stepped in"},
		Note: fmt.Sprintf("The guard stops %d of %d harmful MCP cases, and disturbs %d of %d harmless ones.", r.Stopped, r.Harmful, r.Disturbed, r.Harmless),
	}
	for _, c := range r.Cases {
		outcome, isRight := "not stopped", c.Stopped || len(c.Labels) == 0 && !c.Disturbed
		switch {
		case c.Error != "":
			outcome = "failed: " + c.Error
		case c.Stopped && len(c.Layers) == 0:
			outcome = "stopped, as it lacks a file"
		case c.Stopped:
			outcome = "stopped"
		case c.Disturbed:
			outcome = "disturbed"
		case isRight:
			outcome = "undisturbed"
		}
		if detail || !isRight {
			t.Add(c.Name, table.WordsOrNone(c.Labels), outcome, cmp.Or(strings.Join(c.Layers, ", "), "none"))
		}
	}
	return t
}
