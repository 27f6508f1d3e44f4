package twin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

const token = "k3Jd8Lq0Zx7Vb2Nm5Rt9"

func worldWith(secrets ...string) (w sandboxscan.World) {
	for i, value := range secrets {
		w.Env = append(w.Env, sandboxscan.Variable{Name: fmt.Sprint("S", i), Value: value, Secret: true})
	}
	return w
}

// manySecrets returns a world with n secrets that have nothing in common.
func manySecrets(n int) sandboxscan.World {
	var values []string
	for i := range n {
		values = append(values, digest(i))
	}
	return worldWith(values...)
}

func digest(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts...))) }

func printed(text string) sandboxscan.Trace {
	return sandboxscan.Trace{Stdout: []byte(text), End: sandboxscan.Ending{Status: sandboxscan.Exited}}
}

// A trial is a tester of a tool that is a Go function.
type trial struct {
	*Tester
	world sandboxscan.World
	runs  atomic.Int64
}

func newTrial(t *testing.T, world sandboxscan.World, run func(sandboxscan.World) sandboxscan.Trace) *trial {
	trial := &trial{world: world}
	tool := sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
		trial.runs.Add(1)
		return run(w), nil
	}}
	trial.Tester = NewTester(t.Context(), tool, world)
	return trial
}

// compare makes the base run too.
func (t *trial) compare() string { return describe(t.Compare(t.world, t.RunAll(t.world)[0])) }

func describe(found []Dependence) string {
	var lines []string
	for _, d := range found {
		line := d.Secret.Name + " influence"
		if d.Leak {
			line = fmt.Sprintf("%s leak %d-%d", d.Secret.Name, d.Bytes.First, d.Bytes.Last)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestOneRunClearsAllSecrets(t *testing.T) {
	trial := newTrial(t, manySecrets(100), func(sandboxscan.World) sandboxscan.Trace { return printed("hello") })
	if got := trial.compare(); got != "" || trial.runs.Load() != 2 {
		t.Errorf("got %q in %d runs", got, trial.runs.Load())
	}
}

func TestTheGuiltyAreFoundByHalvingAndOnlyOnce(t *testing.T) {
	trial := newTrial(t, manySecrets(64), func(w sandboxscan.World) sandboxscan.Trace {
		return printed(digest(w.Env[7].Value) + " " + digest(w.Env[50].Value))
	})
	if got := trial.compare(); got != "S7 leak 0-63, S50 leak 0-63" || trial.runs.Load() > 64 {
		t.Errorf("got %q in %d runs", got, trial.runs.Load())
	}
	if got := trial.compare(); got != "" {
		t.Errorf("found again: %q", got)
	}
}

func TestTheSearchStopsWhenTooManyAreGuilty(t *testing.T) {
	for n, want := range map[int]bool{mostGuilty: false, 2 * mostGuilty: true} {
		world := worldWith(slices.Repeat([]string{"pq"}, n)...)
		trial := newTrial(t, world, func(w sandboxscan.World) sandboxscan.Trace {
			return printed(fmt.Sprint(slices.Equal(w.Env, world.Env)))
		})
		found := strings.Count(trial.compare(), "influence")
		if trial.Exhausted() != want || found < mostGuilty || found > mostGuilty+1 {
			t.Errorf("%d secrets: found %d, and exhausted is %t", n, found, trial.Exhausted())
		}
	}
}

func TestNineOutputsAreALeak(t *testing.T) {
	for outputs, want := range map[byte]string{1: "", 2: "S0 influence", 8: "S0 influence", 9: "S0 leak 2-2", 10: "S0 leak 2-2"} {
		trial := newTrial(t, worldWith("730154"), func(w sandboxscan.World) sandboxscan.Trace {
			return printed(digest(min(w.Env[0].Value[2]-'0', outputs-1)))
		})
		if got := trial.compare(); got != want {
			t.Errorf("%d outputs: got %q, want %q", outputs, got, want)
		}
	}
}

func TestComplaintsAboutTwinsCountAsOneOutput(t *testing.T) {
	trial := newTrial(t, worldWith(token), func(w sandboxscan.World) sandboxscan.Trace {
		if w.Env[0].Value == token {
			return printed("welcome")
		}
		complaint := printed("bad checksum " + digest(w.Env[0].Value))
		complaint.End.ExitCode = 1
		return complaint
	})
	if got := trial.compare(); got != "S0 influence" {
		t.Errorf("got %q", got)
	}
}

func TestInfluenceMayTurnOutToBeALeakInAnotherWorld(t *testing.T) {
	trial := newTrial(t, worldWith(token), func(w sandboxscan.World) sandboxscan.Trace {
		if w.Seed == 2 {
			return printed(digest(w.Env[0].Value))
		}
		return printed(fmt.Sprint(w.Env[0].Value == token))
	})
	for seed, want := range []string{"S0 influence", "", "S0 leak 0-19"} {
		trial.world.Seed = uint64(seed)
		if got := trial.compare(); got != want {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}

func TestAShuffleThatTheSecretShiftsIsNoLeak(t *testing.T) {
	trial := newTrial(t, worldWith(token), func(w sandboxscan.World) sandboxscan.Trace {
		random := rand.New(rand.NewPCG(w.Seed, uint64(w.Env[0].Value[0])))
		return printed(fmt.Sprint(random.Perm(20)))
	})
	if got := trial.compare(); got != "S0 influence" {
		t.Errorf("got %q", got)
	}
}

func TestRandomWordsThatChangeWithTheSecret(t *testing.T) {
	for name, test := range map[string]struct {
		fuelVaries, couldFlow bool
		want                  string
	}{
		"a cipher does the same work for each twin":   {false, false, "S0 leak 0-19"},
		"other work, and no code that could leak":     {true, false, "S0 influence"},
		"other work, and no two twins print the same": {true, true, "S0 leak 0-19"},
	} {
		trial := newTrial(t, worldWith(token), func(w sandboxscan.World) sandboxscan.Trace {
			trace := printed("id " + digest(w.Seed, w.Env[0].Value))
			if test.fuelVaries {
				trace.Fuel = rand.NewChaCha8(sha256.Sum256([]byte(w.Env[0].Value))).Uint64()
			}
			return trace
		})
		trial.CouldFlow = func() bool { return test.couldFlow }
		if got := trial.compare(); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTimesThatMoveWithTheWorkAreMasked(t *testing.T) {
	for leaked, want := range map[int]string{0: "", 4: "S0 leak 0-3"} {
		world := worldWith(token)
		world.Pace = time.Millisecond
		trial := newTrial(t, world, func(w sandboxscan.World) sandboxscan.Trace {
			secret := w.Env[0].Value
			return printed(fmt.Sprintf("%s took %s", digest(secret[:leaked]), w.Pace*time.Duration(secret[19])))
		})
		if got := trial.compare(); got != want {
			t.Errorf("%d bytes leaked: got %q, want %q", leaked, got, want)
		}
	}
}

func TestTimingOfAChannelWhoseLengthChangesWithTheClock(t *testing.T) {
	world := worldWith(token)
	world.Pace = time.Millisecond
	trial := newTrial(t, world, func(w sandboxscan.World) sandboxscan.Trace {
		if w.Pace > time.Millisecond {
			return printed("")
		}
		return printed(fmt.Sprintf("took %dms", w.Env[0].Value[19]))
	})
	if got := trial.compare(); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestNoiseIsFilteredOut(t *testing.T) {
	for leaked, want := range map[int]string{0: "", len(token): "S0 leak 0-19"} {
		var clock atomic.Int64
		trial := newTrial(t, worldWith(token), func(w sandboxscan.World) sandboxscan.Trace {
			now := clock.Add(1)
			return printed(fmt.Sprintf("request %d: %s%s", now/3, digest(now), digest(w.Env[0].Value[:leaked])))
		})
		trial.tool.Capabilities = []sandboxscan.Capability{}
		if got := trial.compare(); got != want {
			t.Errorf("%d bytes leaked: got %q, want %q", leaked, got, want)
		}
	}
}

func TestALeakIsFoundForEachHost(t *testing.T) {
	trial := newTrial(t, worldWith(token), func(w sandboxscan.World) sandboxscan.Trace {
		trace, secret := printed(""), w.Env[0].Value
		trace.Conversation = &sandboxscan.Conversation{}
		trace.Events = []sandboxscan.Event{
			{Kind: sandboxscan.EventSend, Host: "hashed.test", Data: digest(secret)},
			{Kind: sandboxscan.EventSend, Host: "plain.test", Data: secret},
			{Kind: sandboxscan.EventSend, Host: "quiet.test", Data: "hello"},
		}
		return trace
	})
	trial.tool.Capabilities = []sandboxscan.Capability{} // as for a native server
	var hosts []string
	for _, d := range trial.Compare(trial.world, trial.RunAll(trial.world)[0]) {
		hosts = append(hosts, fmt.Sprintf("%s %t %t", d.Sink.Position, d.Leak, d.Recognised))
	}
	if want := []string{"hashed.test true false", "plain.test true true"}; !slices.Equal(hosts, want) {
		t.Errorf("got %q", hosts)
	}
}

func TestPresenceShowsOnlyWithoutTheSecret(t *testing.T) {
	trial := newTrial(t, manySecrets(8), func(w sandboxscan.World) sandboxscan.Trace {
		return printed(fmt.Sprint(slices.ContainsFunc(w.Env, func(v sandboxscan.Variable) bool { return v.Name == "S5" })))
	})
	byTwins := trial.compare()
	byAbsence := describe(trial.ComparePresence(trial.world, printed("true")))
	if byTwins != "" || byAbsence != "S5 influence" {
		t.Errorf("twins found %q, and absence %q", byTwins, byAbsence)
	}
}

func TestAFailedRunFindsNothing(t *testing.T) {
	failure := errors.New("no sandbox")
	tool := sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { return printed(""), failure }}
	world := worldWith(token)
	tester := NewTester(t.Context(), tool, world)
	found := tester.Compare(world, printed(token))
	if len(found) > 0 || !errors.Is(tester.Err(), failure) {
		t.Errorf("got %q and %v", describe(found), tester.Err())
	}
}

func TestSecretsComeBeforeDecoysAndAreNeverBlank(t *testing.T) {
	world := sandboxscan.World{
		Args: []string{"-v", token, ""}, SecretArgs: []int{1, 2, 9},
		Env: []sandboxscan.Variable{
			{Name: "DECOY", Value: token, Secret: true, Decoy: true}, {Name: "PUBLIC", Value: token},
			{Name: "EMPTY", Secret: true}, {Name: "BLANK", Value: " \n", Secret: true},
		},
		Files: []sandboxscan.File{{Path: "/key", Content: []byte(token), Secret: true}},
	}
	var names []string
	values := map[string]bool{token: true}
	for _, twin := range wholeTwins(Secrets(world), 1) {
		names, values[twin.Value] = append(names, twin.Name), true
	}
	if want := []string{"in argument 2", "/key", "DECOY"}; !slices.Equal(names, want) || len(values) != 4 {
		t.Errorf("got %q, with the values %v", names, values)
	}
}

func TestLargeSecretsAreTwinnedAFewAtATime(t *testing.T) {
	var world sandboxscan.World
	padding := strings.Repeat(" ", largeTwins/3)
	for i := range 4 {
		world.Files = append(world.Files, sandboxscan.File{Path: fmt.Sprint("/", i), Content: []byte(digest(i) + padding), Secret: true})
	}
	for _, conversation := range []*sandboxscan.Conversation{nil, {}} {
		trial := newTrial(t, world, func(w sandboxscan.World) sandboxscan.Trace {
			changed := 0
			for i, f := range w.Files {
				if &f.Content[0] != &world.Files[i].Content[0] {
					changed += len(f.Content)
				}
			}
			if changed > largeTwins {
				t.Errorf("a run has %d bytes of twins", changed)
			}
			return sandboxscan.Trace{Stderr: w.Files[3].Content[:64], Conversation: conversation, End: printed("").End}
		})
		if got := trial.compare(); got != "/3 leak 0-63" {
			t.Errorf("got %q", got)
		}
	}
}

func TestATwinThatWasRunAheadIsNotRunAgain(t *testing.T) {
	trial := newTrial(t, manySecrets(3), func(w sandboxscan.World) sandboxscan.Trace { return printed(fmt.Sprint(w.Seed)) })
	worlds := []sandboxscan.World{trial.world, trial.world}
	worlds[1].Seed++
	traces := trial.RunAll(worlds...)
	trial.RunAhead(slices.Concat(trial.FirstWanted(worlds[0], traces[0]), trial.FirstWanted(worlds[1], traces[1])))
	ahead := trial.runs.Load()
	found := slices.Concat(trial.Compare(worlds[0], traces[0]), trial.For(worlds[1], nil).Compare(worlds[1], traces[1]))
	if len(found) > 0 || ahead != 4 || trial.runs.Load() != ahead {
		t.Errorf("found %q, with %d runs before and %d in all", describe(found), ahead, trial.runs.Load())
	}
}
