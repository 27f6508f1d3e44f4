package static_test

import (
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/static"
)

func find(facts *static.Facts, value string) (static.String, bool) {
	i := slices.IndexFunc(facts.Strings, func(s static.String) bool { return s.Value == value })
	if i < 0 {
		return static.String{}, false
	}
	return facts.Strings[i], true
}

func TestAPathIsAStringOfItsOwn(t *testing.T) {
	for source, language := range map[string]string{
		"testdata/mentions.go":            "go",
		"../dynamic/testdata/trespass.c":  "c",
		"../dynamic/testdata/trespass.rs": "rust",
	} {
		t.Run(language, func(t *testing.T) {
			module := wasmtest.Build(t, source)
			named, stripped := analyze(t, module), analyze(t, wasmtest.Stripped(t, module))
			if named.Language != language || !named.OwnCodeKnown || stripped.OwnCodeKnown != (language == "go") {
				t.Errorf("the language is %s, and own code is known: %t, and when stripped: %t", named.Language, named.OwnCodeKnown, stripped.OwnCodeKnown)
			}
			for _, facts := range []*static.Facts{named, stripped} {
				if s, _ := find(facts, "/etc/passwd"); !s.Bounded || !s.Own || len(s.Functions) != 1 {
					t.Errorf("got %+v", s)
				}
			}
		})
	}
}

func TestStringsComeWithTheirUsersAndEncodings(t *testing.T) {
	facts := analyze(t, wasmtest.Stripped(t, wasmtest.Build(t, "testdata/mentions.go")))
	for _, want := range []struct{ value, function, encoding string }{
		{"/etc/passwd", "main.open", ""},
		{"second in a table", "main.main", ""},
		{"invoice", "main.main", ""},
		{"/home/user/.aws/credentials", "main.main", "base64"},
		{"Deploy to prod", "main.main", "hex"},
		{"AEP_TOKEN", "main.main", "XOR with 0x5b"},
		{"/etc/shadow", "main.main", "the reverse"},
	} {
		if s, _ := find(facts, want.value); !slices.Equal(s.Functions, []string{want.function}) || s.Encoding != want.encoding {
			t.Errorf("%q: got %+v", want.value, s)
		}
	}
	if s, found := find(facts, "GOMEMLIMIT"); !found || s.Own {
		t.Errorf("the runtime's string is %+v", s)
	}
}
