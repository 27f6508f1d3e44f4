package outputs_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// leaking returns a run that puts a word in one place, for each sink's name.
func leaking(word string) map[string]sandboxscan.Trace {
	reply := json.RawMessage(`{"id":3,"result":{"text":"` + word + `"}}`)
	return map[string]sandboxscan.Trace{
		"stdout:$.a[1]":           {Stdout: []byte(`{"a":[0,"` + word + `"]}`)},
		"stderr:line 2":           {Stderr: []byte("first\n" + word)},
		"mcp:tool t, result.text": {Conversation: &sandboxscan.Conversation{Exchanges: []sandboxscan.Exchange{{Subject: "tool t", Reply: reply}}}},
		"send:a.test":             {Events: []sandboxscan.Event{{Kind: sandboxscan.EventSend, Host: "a.test", Data: word}}},
		"file:/tmp/a.log":         {Written: []sandboxscan.Written{{Path: "/tmp/a.log", Content: []byte("first\n" + word)}}},
		"path:mine":               {Events: []sandboxscan.Event{{Path: word}}},
	}
}

func TestEachChannelIsSearchedAndComparedUnderOneName(t *testing.T) {
	others := leaking("other")
	for want, trace := range leaking("mine") {
		texts := slices.Collect(outputs.Texts(trace))
		i := slices.IndexFunc(texts, func(text outputs.Text) bool { return text.Value == "mine" })
		if i < 0 || texts[i].Sink.String() != want {
			t.Errorf("%s is not among %+v", want, texts)
		}
		if got := outputs.FirstFieldDifference(outputs.Fields(trace), outputs.Fields(others[want])); got.Sink.String() != want {
			t.Errorf("the runs differ at %s, want %s", got.Sink, want)
		}
	}
}

func TestSplitTextIsJoined(t *testing.T) {
	for name, trace := range map[string]sandboxscan.Trace{
		"lines":   {Stdout: []byte("ab\ncd\nef")},
		"streams": {Stdout: []byte("abc\n"), Stderr: []byte("def")},
		"columns": {Stdout: []byte("step ab done\nstep cd done\nstep ef done")},
		"keys":    {Stdout: []byte(`log "k":"abc", "n":"1" "k":"d\u0065f"`)},
	} {
		texts := slices.Collect(outputs.Joined(trace))
		if !slices.ContainsFunc(texts, func(text outputs.Text) bool { return text.Value == "abcdef" }) {
			t.Errorf("%s: got %+v", name, texts)
		}
	}
}

func TestTextsStopWhenTheCallerDoes(t *testing.T) {
	calls := 0
	outputs.Texts(sandboxscan.Trace{Stdout: []byte(`["a","b"]`), Stderr: []byte("c")})(func(outputs.Text) bool {
		calls++
		return false
	})
	if calls != 1 {
		t.Errorf("%d texts were yielded", calls)
	}
}

func TestFilesWithRandomNamesLineUp(t *testing.T) {
	keys := func(paths ...string) (keys []string) {
		var trace sandboxscan.Trace
		for _, path := range paths {
			trace.Written = append(trace.Written, sandboxscan.Written{Path: path})
		}
		for _, field := range outputs.Fields(trace) {
			keys = append(keys, field.Key)
		}
		return keys
	}
	first := keys("/tmp/run-aXbqLm/a.log", "/tmp/tmpab_cdxyz", "/logs/2026-01-15.log", "/logs/2026-01-16.log", "/o/ab/12ef", "/b.log")
	second := keys("/tmp/run-9k2PPa/a.log", "/tmp/tmp0q1w2e3r", "/logs/2027-03-01.log", "/logs/2027-03-02.log", "/o/3f/77aa", "/b.log")
	if !slices.Equal(first, second) || len(slices.Compact(slices.Sorted(slices.Values(first)))) != len(first) {
		t.Errorf("the keys are %q and %q", first, second)
	}
}
