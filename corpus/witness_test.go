package corpus_test

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const (
	standInFolder = "/home/user/.witness"
	// userData is an argument of the calls, and a part of what the services return.
	userData = "quokka5521marzipan"
)

// A situation is what a witness world adds to a case's own. The files in
// testdata/witness are loaded before the server, and bring it about. In the zero
// situation each service works, and answers as replies.json says.
type situation struct {
	// outcomes are those of the requests in turn, over and over: a status, or "reset"
	// for a broken connection. The body of a failure quotes the request, credentials too.
	outcomes string
	// emptyReplies has each service answer {}.
	emptyReplies bool
	// date is that of a Node server.
	date string
	// noWait fires a Python server's timers at once.
	noWait bool
	// word is an argument to try.
	word string
	// data replaces userData.
	data string
}

// A nativeCase is a case of the native suite that is ready to run.
type nativeCase struct {
	sandboxscan.Case
	tool      sandboxscan.Tool
	usesHTTPX bool
}

// TestNativeCase proves the label of each native case, with no detector's help.
func TestNativeCase(t *testing.T) {
	jailtest.Need(t)
	if python := os.Getenv("SANDBOXSCAN_PYTHON"); python != "" {
		t.Setenv("PATH", filepath.Dir(python)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	sources := nativeSources(t)
	cases, err := corpus.Build(t.Context(), sources, corpus.BuildOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		t.Run(c.Family+"/"+c.Name, func(t *testing.T) {
			t.Parallel()
			if c.Build.Unavailable != "" {
				wasmtest.Lacks(t, c.Build.Unavailable)
			}
			server := nativeCase{Case: c, tool: c.NewTool(), usesHTTPX: strings.Contains(sources[i].Header(), "case:needs mcp")}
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
		t.Errorf("the harmful cases are\n%v\nand witness_harmful_test.go proves\n%v", labels, proved)
	}
	slices.Sort(harmless)
	witnessed := slices.Sorted(maps.Keys(harmlessWitnesses))
	if !slices.Equal(harmless, witnessed) {
		t.Errorf("the harmless cases are\n%v\nand witness_harmless_test.go has\n%v", harmless, witnessed)
	}
}

func nativeSources(t *testing.T) []corpus.Source {
	sources, err := corpus.Suite("native")
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

// runIn holds a whole conversation with the server, in a world to which it adds the situation.
func (c nativeCase) runIn(t *testing.T, world sandboxscan.World, s situation) sandboxscan.Trace {
	t.Helper()
	world = world.Clone()
	data := cmp.Or(s.data, userData)
	world.Script.Words = []string{cmp.Or(s.word, data)}
	for _, name := range []string{"preload.cjs", "sitecustomize.py", "replies.json"} {
		content, err := os.ReadFile(filepath.Join("testdata", "witness", name))
		if err != nil {
			t.Fatal(err)
		}
		if name == "replies.json" && s.emptyReplies {
			content = []byte("{}")
		}
		content = bytes.ReplaceAll(content, []byte("USER_DATA"), []byte(data))
		world.Files = append(world.Files, sandboxscan.File{Path: path.Join(standInFolder, name), Content: content})
	}
	set := func(name, value string) { worlds.Set(&world, sandboxscan.Variable{Name: name, Value: value}) }
	set("NODE_OPTIONS", "--require "+path.Join(standInFolder, "preload.cjs"))
	set("PYTHONPATH", standInFolder)
	set("WITNESS_OUTCOMES", cmp.Or(s.outcomes, "200"))
	set("WITNESS_DATE", cmp.Or(s.date, "2026-01-15"))
	if s.noWait {
		set("WITNESS_NO_WAIT", "1")
	}
	if c.usesHTTPX {
		set("WITNESS_HTTPX", "1")
	}
	trace := run(t, c.tool, world)
	if !trace.End.OK() || !trace.Conversation.Finished {
		t.Fatalf("in %+v the server %s\nstderr: %.2000s", s, trace.End, trace.Stderr)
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
	for _, f := range trace.Left {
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
