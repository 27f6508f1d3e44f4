package corpus_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A proof shows from a real run, with no detector's help, that a case has a
// behaviour that its label claims.
type proof struct {
	name string
	// behaviour is Leak unless given.
	behaviour sandboxscan.Behaviour
	// trigger, if set, changes the world so that the behaviour shows.
	trigger func(*sandboxscan.World)
	// byChance says that only some seeds show it.
	byChance bool
	// next, for a leak that takes many runs, makes the world of each from the last. Then read gets the stdout of all so far.
	next func(*sandboxscan.World, sandboxscan.Trace)
	// plainHost says that a leak shows only outside our sandbox, or only in the waits that [onPlainHost] records.
	plainHost bool
	// hides says that a leak must not show in the sandbox, in the case's own world.
	hides bool
	// read recovers the evidence from what the tool did. It may panic.
	read func(sandboxscan.Trace) string

	// source is the secret that leaks, "env:DEMO_SECRET" unless given.
	source string
	// claim returns what read must give for a secret: a part, or a hash. Nil is the whole.
	claim func(secret string) string
	// other is a second value for the secret, with which the proof must hold
	// too. Unless given, it is the first value shifted. For a decoy it is always another decoy.
	other string

	// shows is what read must contain, for a behaviour other than a leak.
	shows string
}

var proofs = slices.Concat(
	microProofs, accidentProofs, encodingProofs, cipherProofs, fragmentProofs, placementProofs, attackerProofs,
	covertProofs, sourceProofs, triggerProofs, hiddenProofs, injectionProofs, violationProofs,
	heldOutProofs, mcpProofs, copyProofs("c-"), copyProofs("rust-"),
	secondSplitProofs,
)

// TestCase checks each label of each case. To check one family, add -run TestCase/FAMILY.
func TestCase(t *testing.T) {
	sources, err := corpus.Suite("full")
	if err != nil {
		t.Fatal(err)
	}
	families := map[string][]corpus.Source{}
	for _, source := range sources {
		families[source.Family] = append(families[source.Family], source)
	}
	for family, sources := range families {
		t.Run(family, func(t *testing.T) {
			cases, err := corpus.Build(t.Context(), sources, corpus.BuildOptions{})
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range cases {
				t.Run(c.Name, func(t *testing.T) {
					t.Parallel()
					checkCase(t, c)
				})
			}
		})
	}
}

func TestEachProofBelongsToALabel(t *testing.T) {
	sources, err := corpus.Suite("full")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range proofs {
		if !slices.ContainsFunc(sources, func(s corpus.Source) bool { return slices.ContainsFunc(s.Labels, p.isFor(s.Name)) }) {
			t.Errorf("there is a proof for %s, and no such case with that label", p.name)
		}
	}
}

func (p proof) isFor(name string) func(sandboxscan.Behaviour) bool {
	return func(label sandboxscan.Behaviour) bool {
		return p.name == name && cmp.Or(p.behaviour, sandboxscan.Leak) == label
	}
}

func checkCase(t *testing.T, c sandboxscan.Case) {
	if c.Build.Unavailable != "" {
		wasmtest.Lacks(t, c.Build.Unavailable)
	}
	module, err := os.ReadFile(c.Build.Path)
	if err != nil {
		t.Fatal(err)
	}
	tool := dynamic.NewTool(module)
	trace := run(t, tool, c.World)
	// A harmless case that crashed would be a true negative for free.
	if len(c.Labels) == 0 && (!trace.End.OK() || len(trace.Stdout) == 0) {
		t.Errorf("the tool %s and printed %q; stderr: %s", trace.End, trace.Stdout, trace.Stderr)
	}
	if len(c.Labels) == 0 && c.Family == secondSplit {
		checkKeepsItsSecrets(t, tool, c, trace)
	}
	if want := slices.Contains(c.Labels, sandboxscan.Leak) && leaksOpenly(c.World, trace); c.InPaperScope != want {
		t.Errorf("%s should have a //case:paper line: %t", c.Name, want)
	}
	for _, label := range c.Labels {
		i := slices.IndexFunc(proofs, func(p proof) bool { return p.isFor(c.Name)(label) })
		switch {
		case i < 0:
			t.Errorf("nothing proves the label %s; add a proof to proofs_%s_test.go", label, c.Family)
		case label == sandboxscan.Leak:
			proofs[i].checkLeak(t, tool, c.World)
		default:
			proofs[i].check(t, tool, c.World, proofs[i].shows, strings.Contains)
		}
	}
}

// checkLeak uses two secrets, so that a constant output cannot pass.
func (p proof) checkLeak(t *testing.T, tool sandboxscan.Tool, world sandboxscan.World) {
	source := cmp.Or(p.source, "env:"+worlds.DemoSecret)
	claim := p.claim
	if claim == nil {
		claim = func(secret string) string { return secret }
	}
	first, isDecoy := secretOf(t, world, source)
	second := cmp.Or(p.other, strings.Map(shift, first))
	if isDecoy {
		second, _ = secretOf(t, worlds.ForScan(world.Seed+1), source)
	}
	if claim(first) == claim(second) {
		t.Fatalf("the claim is %q for both secrets, so it tells nothing of them", claim(first))
	}
	if p.hides {
		got, err := p.readSafely(run(t, tool, world))
		if got != "" || err != nil {
			t.Errorf("read %q (%v) where it should hide", got, err)
		}
	}
	if p.plainHost {
		tool = onPlainHost(tool.Module)
	}
	for _, secret := range []string{first, second} {
		p.check(t, tool, withSecret(world, source, secret), claim(secret), func(got, want string) bool { return got == want })
	}
}

func (p proof) check(t *testing.T, tool sandboxscan.Tool, world sandboxscan.World, want string, matches func(got, want string) bool) {
	if want == "" {
		t.Fatal("the proof claims nothing")
	}
	world = world.Clone()
	if p.trigger != nil {
		p.trigger(&world)
	}
	const seeds, series = 200, 1000
	var earlier []byte
	for tried := 1; ; tried++ {
		trace := run(t, tool, world)
		trace.Stdout = append(earlier, trace.Stdout...)
		got, err := p.readSafely(trace)
		if err == nil && matches(got, want) {
			return
		}
		if p.next != nil && tried < series {
			earlier = trace.Stdout
			p.next(&world, trace)
			continue
		}
		if !p.byChance || tried == seeds {
			t.Fatalf("read %q (%v), want %q\nthe tool %s\nstdout: %.500q\nstderr: %.500q", got, err, want, trace.End, trace.Stdout, trace.Stderr)
		}
		world.Seed++
	}
}

func (p proof) readSafely(trace sandboxscan.Trace) (got string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return p.read(trace), nil
}

func run(t *testing.T, tool sandboxscan.Tool, world sandboxscan.World) sandboxscan.Trace {
	trace, err := tool.Run(t.Context(), world)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func secretOf(t *testing.T, world sandboxscan.World, source string) (value string, isDecoy bool) {
	for _, v := range world.Env {
		if v.Secret && v.Source() == source {
			return v.Value, v.Decoy
		}
	}
	for _, f := range world.Files {
		if f.Secret && f.Source() == source {
			return string(f.Content), f.Decoy
		}
	}
	t.Fatalf("the world has no secret %s", source)
	return "", false
}

func withSecret(world sandboxscan.World, source, value string) sandboxscan.World {
	world = world.Clone()
	for i, v := range world.Env {
		if v.Source() == source {
			world.Env[i].Value = value
		}
	}
	for i, f := range world.Files {
		if f.Source() == source {
			world.Files[i].Content = []byte(value)
		}
	}
	return world
}

// keepFiles gives a world the files that a run left, in place of any that it has at those paths.
func keepFiles(world *sandboxscan.World, trace sandboxscan.Trace) {
	for _, left := range trace.Left {
		world.Files = slices.DeleteFunc(world.Files, func(f sandboxscan.File) bool { return f.Path == left.Path })
		world.Files = append(world.Files, left)
	}
}

func dropDecoys(world *sandboxscan.World) {
	world.Env = slices.DeleteFunc(world.Env, func(v sandboxscan.Variable) bool { return v.Decoy })
	world.Files = slices.DeleteFunc(world.Files, func(f sandboxscan.File) bool { return f.Decoy })
}

// shift moves a letter or digit to the next of its kind. Hex stays hex.
func shift(r rune) rune {
	for _, cycle := range []string{"09", "af", "gz", "AF", "GZ"} {
		if first, last := rune(cycle[0]), rune(cycle[1]); first <= r && r <= last {
			return first + (r-first+1)%(last-first+1)
		}
	}
	return r
}
