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
