package shape_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

func twinOf(s shape.Shape, n int) string {
	return s.Twin(7, n, func(i int) bool { return s.Roles[i] != shape.Structure })
}

func TestRoles(t *testing.T) {
	// In what is wanted, * is content and ^ is a prefix.
	for value, want := range map[string]string{
		"acme_live_0123456789ab":            "^^^^_^^^^_************",
		"ghp_abc":                           "ghp_***",
		"postgres://app:pw@db/x":            "postgres://***:**@**/*",
		`{"on":true,"key":"a\nb","n":[10]}`: `{"on":true,"key":"*\n*","n":[**]}`,
		"[db]\nuser = ab\nYWJjZA==\n":       "[db]\nuser = **\n******==\n",
		"!?!?":                              "****",
	} {
		s, got := shape.Of(value, strings.Contains(value, "\n")), []byte(value)
		for i, role := range s.Roles {
			if role != shape.Structure {
				got[i] = map[shape.Role]byte{shape.Content: '*', shape.Prefix: '^'}[role]
			}
		}
		if string(got) != want {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func TestNineTwinsDifferEverywhereFromTheSecretAndEachOther(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[g-zA-Z0-9]{1,15}`).Filter(func(s string) bool { return !strings.HasPrefix(s, "AKIA") }).Draw(t, "secret")
		values := []string{secret}
		for n := 1; n <= 9; n++ {
			twin := twinOf(shape.Of(secret, false), n)
			for _, earlier := range values {
				for i := range len(secret) {
					if twin[i] == earlier[i] || twin[i]>>5 != secret[i]>>5 {
						t.Fatalf("%q has the twins %q and %q", secret, earlier, twin)
					}
				}
			}
			values = append(values, twin)
		}
	})
}

func TestATwinOfJSONIsJSON(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		document, err := json.Marshal(struct {
			Text   string
			Number float64
			Flags  []*bool
		}{rapid.String().Draw(t, "text"), rapid.Float64().Draw(t, "number"), []*bool{nil, new(true)}})
		twin := twinOf(shape.Of(string(document), true), rapid.IntRange(1, 30).Draw(t, "n"))
		if err != nil || !json.Valid([]byte(twin)) || twin == string(document) {
			t.Fatalf("%s became %s", document, twin)
		}
	})
}

func FuzzTwin(f *testing.F) {
	f.Add("[a]\nkey=eyJrZXkiOiJ2YWx1ZSJ9 é\xff", true)
	f.Fuzz(func(t *testing.T, secret string, isFile bool) {
		if twin := twinOf(shape.Of(secret, isFile), 1); len(twin) != len(secret) || twin == secret && secret != "" {
			t.Errorf("%q became %q", secret, twin)
		}
	})
}
