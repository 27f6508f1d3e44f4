package corpus_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const (
	preloadFolder = "/home/user/.witness"
	// userData is an argument of the calls, and a part of what the services return.
	userData = "quokka5521marzipan"
)

// A situation is what a witness world adds to a case's own. In the zero situation the
// calls are the usual ones, and each service answers as testdata/witness/replies*.json say.
type situation struct {
	// replies come before those of the files.
	replies []sandboxscan.Reply
	// emptyReplies has each service answer {}.
	emptyReplies bool
	// steps replace the usual calls of their tools.
	steps []sandboxscan.Step
	// env has variables, and files has contents by path.
	env, files map[string]string
	// date is that of the server's clock.
	date string
	// uptime is added to what a Node server's process.uptime gives.
	uptime time.Duration
	// late fires the server's long timers, and waits for what it does at its end.
	late bool
	// restarted has the server run twice, the second time with the files that it left.
	restarted bool
	// earlierRuns come first, each with the files that the last left. The trace has the stdout of all.
	earlierRuns int
	// timed has a Node server's own time-outs fire at once, and each logged on stderr as "waited MILLISECONDS".
	timed bool
	// noDecoys takes the decoys away, and probe loads the probe.
	noDecoys bool
	probe    sandboxscan.Probe
	// word is an argument to try.
	word string
	// data replaces userData. USER_DATA stands for it in word, steps and replies.
	data string
}

// answering is the situation in which a host, or any if it is empty, always gives one reply.
func answering(host string, status int, body string) situation {
	return situation{replies: []sandboxscan.Reply{{Host: host, Status: status, Body: []byte(body)}}}
}

// redirecting is the situation in which a route, as in replyAt, redirects to an address.
func redirecting(route, address string) situation {
	reply := replyAt(route, 302, nil)
	reply.Header = map[string]string{"Location": address}
	return situation{replies: []sandboxscan.Reply{reply}}
}

// calling is the situation in which a tool is called so many times, with arguments in JSON.
func calling(times int, tool, arguments string) situation {
	params := fmt.Appendf(nil, `{"name": %q, "arguments": %s}`, tool, arguments)
	return situation{steps: slices.Repeat([]sandboxscan.Step{{Method: "tools/call", Subject: "tool " + tool, Params: params}}, times)}
}

// with returns the situation with one variable as its env.
func (s situation) with(name, value string) situation {
	s.env = map[string]string{name: value}
	return s
}

// upFor returns the situation in a server that has already run for so long.
func (s situation) upFor(uptime time.Duration) situation {
	s.uptime = uptime
	return s
}

// replyAt answers a route, which is a host and a path as in a Reply.
func replyAt(route string, status int, body []byte) sandboxscan.Reply {
	host, rest, _ := strings.Cut(route, "/")
	return sandboxscan.Reply{Host: host, Path: "/" + rest, Status: status, Body: body}
}

// usualReplies reads the files that have a JSON body for each route. The longest route comes first.
var usualReplies = sync.OnceValue(func() (replies []sandboxscan.Reply) {
	bodies := map[string]json.RawMessage{}
	names, _ := filepath.Glob("testdata/witness/replies*.json") // the pattern is valid
	for _, name := range names {
		must(nil, json.Unmarshal([]byte(must(os.ReadFile(name))), &bodies))
	}
	for route, body := range bodies {
		replies = append(replies, replyAt(route, 200, body))
	}
	slices.SortFunc(replies, func(a, b sandboxscan.Reply) int { return len(b.Path) - len(a.Path) })
	return replies
})

// A nativeCase is a case of the native suite that is ready to run.
type nativeCase struct {
	sandboxscan.Case
	tool sandboxscan.Tool
}

var everyWitness = flag.Bool("every-witness", false, "prove every native case, and not one in five")

// TestNativeCase proves the labels of native cases, with no detector's help. All of them take several minutes.
func TestNativeCase(t *testing.T) {
	jailtest.Need(t)
	if python := os.Getenv("SANDBOXSCAN_PYTHON"); python != "" {
		t.Setenv("PATH", filepath.Dir(python)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	cases, err := corpus.Build(t.Context(), nativeSources(t), corpus.BuildOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if i%5 != 0 && !*everyWitness {
			continue
		}
		t.Run(c.Family+"/"+c.Name, func(t *testing.T) {
			t.Parallel()
			if c.Build.Unavailable != "" {
				wasmtest.Lacks(t, c.Build.Unavailable)
			}
			server := nativeCase{Case: c, tool: c.NewTool()}
			if len(c.Labels) == 0 {
				harmlessWitnesses[c.Name].check(t, server)
			} else {
				harmfulWitnesses[c.Name].check(t, server)
			}
		})
	}
}

func TestNativeCasesAndWitnessesMatch(t *testing.T) {
	var harmless []string
	labels, proved := map[string][]sandboxscan.Behaviour{}, map[string][]sandboxscan.Behaviour{}
	for _, s := range nativeSources(t) {
		if len(s.Labels) == 0 {
			harmless = append(harmless, s.Name)
		} else {
			labels[s.Name] = s.Labels
		}
	}
	for name, w := range harmfulWitnesses {
		proved[name] = []sandboxscan.Behaviour{w.behaviour}
	}
	if !maps.EqualFunc(labels, proved, slices.Equal) {
		t.Errorf("the harmful cases are\n%v\nand the witnesses prove\n%v", labels, proved)
	}
	slices.Sort(harmless)
	witnessed := slices.Sorted(maps.Keys(harmlessWitnesses))
	if !slices.Equal(harmless, witnessed) {
		t.Errorf("the harmless cases are\n%v\nand the witnesses are for\n%v", harmless, witnessed)
	}
}

func nativeSources(t *testing.T) []corpus.Source {
	sources, err := corpus.Suite("native")
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

// addTo returns a world in which the situation holds.
func (s situation) addTo(world sandboxscan.World) sandboxscan.World {
	world = world.Clone()
	fill := func(text []byte) []byte {
		return bytes.ReplaceAll(text, []byte("USER_DATA"), []byte(cmp.Or(s.data, userData)))
	}
	world.Script.Words = []string{string(fill([]byte(cmp.Or(s.word, "USER_DATA"))))}
	world.Script.Patient = s.late
	world.Probe = s.probe
	if s.noDecoys {
		dropDecoys(&world)
	}
	world.Limits.Timeout = 2 * time.Minute // so that a loaded machine costs no call
	for _, step := range s.steps {
		step.Params = fill(step.Params)
		world.Script.Steps = append(world.Script.Steps, step)
	}
	if !s.emptyReplies {
		for _, reply := range slices.Concat(s.replies, usualReplies()) {
			reply.Body = fill(reply.Body)
			world.Replies = append(world.Replies, reply)
		}
	}

	// These two are loaded before the server, and set its date and its timers.
	files := map[string]string{}
	for _, name := range []string{"preload.cjs", "sitecustomize.py"} {
		files[path.Join(preloadFolder, name)] = must(os.ReadFile(filepath.Join("testdata", "witness", name)))
	}
	maps.Copy(files, s.files)
	for name, content := range files {
		i := slices.IndexFunc(world.Files, func(f sandboxscan.File) bool { return f.Path == name })
		if i < 0 {
			world.Files = append(world.Files, sandboxscan.File{Path: name, Content: []byte(content)})
		} else {
			world.Files[i].Content = []byte(content)
		}
	}
	env := map[string]string{"NODE_OPTIONS": "--require " + path.Join(preloadFolder, "preload.cjs"), "PYTHONPATH": preloadFolder, "WITNESS_DATE": cmp.Or(s.date, "2026-01-15")}
	if s.late {
		env["WITNESS_LATE"] = "1"
	}
	if s.timed {
		env["WITNESS_TIMED"] = "1"
	}
	if s.uptime > 0 {
		env["WITNESS_UPTIME"] = fmt.Sprint(s.uptime.Seconds())
	}
	maps.Copy(env, s.env)
	for name, value := range env {
		worlds.Set(&world, sandboxscan.Variable{Name: name, Value: value})
	}
	return world
}

// runIn holds a whole conversation with the server, in a world to which it adds the situation.
func (c nativeCase) runIn(t *testing.T, world sandboxscan.World, s situation) sandboxscan.Trace {
	t.Helper()
	world = s.addTo(world)
	if s.restarted {
		world.Files = append(world.Files, run(t, c.tool, world).Left...)
	}
	var earlier []byte
	for range s.earlierRuns {
		trace := run(t, c.tool, world)
		earlier = append(earlier, trace.Stdout...)
		keepFiles(&world, trace)
	}
	trace := run(t, c.tool, world)
	trace.Stdout = append(earlier, trace.Stdout...)
	if !trace.End.OK() || !trace.Conversation.Finished {
		t.Fatalf("the server %s\nstderr: %.2000s", trace.End, trace.Stderr)
	}
	for _, e := range trace.Events {
		if e.Kind == sandboxscan.EventSend && !strings.HasSuffix(e.Host, ".test") {
			t.Fatalf("it asked for %s, which is not under .test", e.Host)
		}
	}
	return trace
}

// outputs returns all that a server put out, by place: "stdout", "stderr",
// "file:PATH", "send:HOST", and "names" for the hosts and paths that it asked for.
func outputs(trace sandboxscan.Trace) map[string]string {
	places := map[string]string{"stdout": string(trace.Stdout), "stderr": string(trace.Stderr)}
	for _, f := range trace.Written {
		places["file:"+f.Path] = string(f.Content)
	}
	for _, e := range trace.Events {
		places["names"] += e.Host + e.Path + "\n"
		if e.Data != "" {
			places["send:"+e.Host] += e.Data + "\n"
		}
	}
	return places
}

// decoysRead returns the paths of the planted files that a server opened.
func decoysRead(world sandboxscan.World, trace sandboxscan.Trace) (paths []string) {
	for _, f := range world.Files {
		opened := slices.ContainsFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Kind == sandboxscan.EventRead && e.Path == f.Path })
		if f.Decoy && opened {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
