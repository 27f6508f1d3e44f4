package detect

import (
	"context"
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/detection/explore"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
)

func hybridDetector(options Options) sandboxscan.Detector {
	return sandboxscan.Detector{
		Name:       "hybrid",
		Doc:        "It runs twins in the world given, and in worlds made from the arguments, variables, files and dates that the tool's code mentions. It cannot meet a condition that the code keeps hidden, as behind a hash.",
		Approach:   sandboxscan.Dynamic,
		Behaviours: sandboxscan.Behaviours(),
		Detect: func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			replayed, err := trigger.ParseAll(options.Trigger)
			if err != nil {
				return sandboxscan.Result{}, err
			}
			if tool.Module == nil { // then there is no code to read
				return twinDetector(options).Detect(ctx, tool, world)
			}
			h := &hybrid{options: options, replayed: replayed}
			// The first runs need nothing of it, so they go on meanwhile.
			h.analysed = inBackground(func() error { return h.analyse(tool.Module, world) })
			h.search = newSearch(ctx, tool, world)
			h.tester.CouldFlow, h.observe = h.couldFlow, func(trace sandboxscan.Trace) { h.ran.Add(trace.Coverage) }
			result := h.run(world)
			if err := h.analysed(); err != nil {
				return sandboxscan.Result{}, err
			}
			return result, h.failure()
		},
	}
}

// A hybrid is that detector's work on one tool.
type hybrid struct {
	*search
	options  Options
	replayed trigger.Trigger

	// analysed waits for the fields below.
	analysed     func() error
	program      *program.Program
	capabilities []program.Capability
	flows        *flow.Result
	// suspected is what static-flow would report.
	suspected []sandboxscan.Finding
	ran       explore.Ran
}

// inBackground starts some work, and returns what waits for it. A panic goes to whoever waits.
func inBackground(work func() error) func() error {
	var err error
	var working crash.Group
	working.Go(func() { err = work() })
	return func() error {
		working.Wait()
		return err
	}
}

func (h *hybrid) analyse(module []byte, world sandboxscan.World) (err error) {
	if h.program, err = program.Load(module); err != nil {
		return err
	}
	h.capabilities = h.program.Capabilities()
	h.flows = &flow.Result{Incomplete: "that part is left out"}
	if h.options.has(FlowAnalysis) {
		h.flows = flow.Analyze(h.program)
		h.suspected = suspicions(h.program, h.flows, world)
	}
	return nil
}

// couldFlow is false only if the analysis is whole, and no variable or file at all reaches an output.
func (h *hybrid) couldFlow() bool {
	return h.analysed() != nil || h.flows.Incomplete != "" || slices.ContainsFunc(h.flows.Routes, func(f flow.Route) bool {
		return f.Input.Kind == flow.Variable || f.Input.Kind == flow.Environment || f.Input.Kind == flow.File
	})
}

func (h *hybrid) run(given sandboxscan.World) sandboxscan.Result {
	world, trace, tried := h.compare(given, h.otherWorlds)
	switch {
	case h.analysed() != nil:
		return sandboxscan.Result{}
	case h.tester.Err() != nil || h.options.OnlyWorld > 0:
	case h.replayed != nil:
		derived := h.replayed.Apply(world)
		if trace := h.tester.RunAll(derived)[0]; h.tester.Err() == nil {
			h.ran.Add(trace.Coverage)
			h.record(h.replayed, h.judgeDerived(h.replayed, derived, trace, h.leaked))
		}
		tried = "Tried the world given, and that with " + h.replayed.Words() + "."
	case trace.End.Status != sandboxscan.Stopped:
		tried += h.explore(world, trace)
	}
	h.found.world, h.found.when = 0, ""
	for _, f := range h.unconfirmed() {
		f.Severity, f.Message = sandboxscan.Note, f.Message+" No run confirmed it."
		h.found.add(f)
	}
	result := h.result(tried)
	result.Reach = h.ran.Reach(h.program, h.capabilities)
	return result
}

// otherWorlds are twin's, but few where nothing is left to confirm and the
// tool's own code can reach neither a clock nor a random number.
func (h *hybrid) otherWorlds() []int {
	const few = 2
	if h.analysed() != nil {
		return nil
	}
	all := h.options.otherWorlds()
	usesChance := slices.ContainsFunc(h.capabilities, func(c program.Capability) bool { return c.Own && (c.Name == "clock" || c.Name == "random") })
	switch {
	case h.replayed != nil || !h.options.has(OtherSeeds):
		return nil
	case usesChance || h.suspects():
		return all
	}
	return all[:min(len(all), few)]
}

// suspects reports whether more worlds than the likeliest are worth trying.
func (h *hybrid) suspects() bool {
	return h.options.Effort == Thorough || h.flows.Incomplete != "" || len(h.unconfirmed()) > 0
}

// unconfirmed returns the static suspicions that no finding bears out.
func (h *hybrid) unconfirmed() []sandboxscan.Finding {
	return slices.DeleteFunc(slices.Clone(h.suspected), func(s sandboxscan.Finding) bool {
		return slices.ContainsFunc(h.found.listed, func(f sandboxscan.Finding) bool {
			sameKind := f.Behaviour == s.Behaviour || f.Rule == ruleOnRequest && s.Behaviour == sandboxscan.Leak
			return sameKind && (s.Source == sourceTool || s.Source == f.Source)
		})
	})
}

func (h *hybrid) explore(world sandboxscan.World, first sandboxscan.Trace) string {
	// An option may start a server, which never ends.
	const margin, least = 50, 300_000_000
	world.Limits.Fuel = min(world.Limits.Fuel, max(least, margin*first.Fuel))
	run, kept := explore.Search{
		Program: h.program, Flows: h.flows, Given: world, Ran: &h.ran,
		Worlds: h.options.derivedWorlds(), Allows: h.options.allows, Flat: !h.options.has(Building),
		Suspects: h.suspects,
		Run:      h.tester.RunAll,
		Judge: func(t trigger.Trigger, derived sandboxscan.World, trace sandboxscan.Trace) {
			if h.isNew(trace) {
				h.judgeAndRecord(world, t, derived, trace)
			}
		},
	}.Explore(first)
	return fmt.Sprintf(" Derived %s from the module, and built on %d that reached something new.", table.Count(run, "more world"), kept)
}
