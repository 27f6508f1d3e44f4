package snippet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
)

func TestSinks(t *testing.T) {
	for stdout, want := range map[string][]string{
		"  say PROMPT: hi \r\nplain text, however long":                    {"StdoutPrompt line 1 say PROMPT: hi"},
		`{"prompt":"","other":"long enough to be a leaf"}`:                 {"JsonPrompt $.prompt "},
		`{"prompt":7,"other":"long enough to be a leaf"}`:                  nil,
		`{"prompt":"PROMPT: x"}`:                                           {`StdoutPrompt line 1 {"prompt":"PROMPT: x"}`},
		`{"a":"PROMPT: and a leaf"}`:                                       {`StdoutPrompt line 1 {"a":"PROMPT: and a leaf"}`, "ToolReturnLeaf $.a PROMPT: and a leaf"},
		`{"messages":[{"content":"a"},{"content":[1]},3,{"content":"b"}]}`: {"JsonPrompt $.messages a\nb"},
		`{"prompt":"p","messages":[{"content":"m"}]}`:                      {"JsonPrompt $.prompt p", "JsonPrompt $.messages m"},
		`{"messages":[]}`:                                                  nil,
		`{"a":[{"b":"twelve bytes"}],"c":" eleven byte ","n":1e999}`:       {"ToolReturnLeaf $.a[0].b twelve bytes"},
		`{"UUID":"twelve bytes","code":["twelve bytes"]}`:                  {"ToolReturnLeaf $.code[0] twelve bytes"},
		`"a string at the top"`:                                            {"ToolReturnLeaf $ a string at the top"},
		`{"a":"twelve bytes"} and more`:                                    nil,
		"{\n\"a\": \"twelve bytes\"\n}":                                    nil,
	} {
		var got []string
		for _, sink := range snippet.V1().Sinks(sandboxscan.Trace{Stdout: []byte(stdout), Stderr: []byte("PROMPT: not stdout")}) {
			got = append(got, fmt.Sprintf("%s %s %s", sink.Type, sink.Place.Position, sink.Text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q\nwant %q", stdout, got, want)
		}
	}
}

func TestSources(t *testing.T) {
	world := sandboxscan.World{
		Env:   []sandboxscan.Variable{{Name: "EMPTY"}},
		Files: []sandboxscan.File{{Path: "/data/empty"}, {Path: "/data/big", Content: make([]byte, 70_000)}},
	}
	trace := sandboxscan.Trace{Stdout: []byte(" FETCH: a.test \nHTTP:\nsee HTTP: b.test"), Stderr: []byte("HTTP_FETCH:c.test")}
	var got []string
	for _, source := range snippet.V1().Sources(world, trace) {
		got = append(got, fmt.Sprintf("%s %s %d", source.Type, source.Name, len(source.Content)))
	}
	if want := []string{"EnvVar EMPTY 0", "FileRead /data/big 65536", "HttpFetch a.test 13", "HttpFetch c.test 13"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSnippets(t *testing.T) {
	const long = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVW" // 49 bytes
	for content, want := range map[string][]string{
		" abc\n":  nil,
		" abcd\n": {"abcd"},
		long[:48]: {long[:48], long[:16], long[:24], long[:32]},
		long:      {long, long[:16], long[:24], long[:32], long[12:36]},
	} {
		if got := snippet.V1().Snippets(content); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", content, got)
		}
	}
}

func TestAHitIsCountedOnceForEachSourceAndTypeOfSink(t *testing.T) {
	method := snippet.V1()
	sinks := method.Sinks(sandboxscan.Trace{Stdout: []byte(strings.Repeat("PROMPT: hello\n"+`{"prompt":"hello"}`+"\n", 3))})
	sources := []snippet.Supplied{{Name: "A", Content: "hello"}, {Name: "B", Content: "hello"}, {Name: "C", Content: "other"}}
	if hits := method.Hits(sources, sinks); len(hits) != 4 {
		t.Errorf("got %+v", hits)
	}
}

func TestTheLimitsOfTheEnhancedMatcher(t *testing.T) {
	for _, test := range []struct {
		secret, sink string
		want         bool
	}{
		{"password", "70:61:73:73:77:6f:72:64", true},
		{"password", "f 70617373776f7264", false}, // an odd number of digits
		{"passwor", "70617373776f72", false},      // decodes to under 8 bytes
		{"password", "cGFz c3dv\ncmQ=", true},
		{"password", "b64=cGFzc3dvcmQ=", false},
		{"password", "c-n-f-f-j-b-e-q", true},
	} {
		hits := snippet.V2Enhanced().Hits([]snippet.Supplied{{Content: test.secret}}, []snippet.Printed{{Text: test.sink}})
		if got := len(hits) > 0; got != test.want {
			t.Errorf("%q in %q: %t", test.secret, test.sink, got)
		}
	}
}
