package field

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// tuningParts reads the built-in parts that are not held out.
func tuningParts(t *testing.T) (c Catalog) {
	paths, _ := filepath.Glob("../../../corpus/_field/*s/*") // the pattern is valid
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			err = c.Add(path, string(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return c
}

const (
	whenCode      = "-- when.js --\nasync function when(call, act) {}\n"
	mechanismCode = "-- leak.js --\nfunction render(value) {}\n-- harmless.js --\nfunction render(value) {}\n-- proof.js --\nfunction shows(text, value) {}\n"
)

func TestABadPartIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.mechanism", mechanismCode, `"family accident"`},
		{"a.mechanism", "# Doc.\nfamily leak\n" + mechanismCode, "a.mechanism:2: family: give accident or theft"},
		{"a.mechanism", "family theft\n" + strings.Replace(mechanismCode, "harmless.js", "benign.js", 1), `"-- harmless.js --"`},
		{"a.mechanism", "family theft\n" + mechanismCode + "-- leak.py --\ndef render(value, call): pass", `"-- harmless.py --"`},
		{"a.mechanism", "family theft\n" + mechanismCode + "-- leak.ts --\nx", `unknown section "leak.ts"`},
		{"a.mechanism", "family theft\n" + mechanismCode + mechanismCode, "comes twice"},
		{"my cipher.mechanism", "family theft\n" + mechanismCode, "letters, digits and dashes"},
		{"a.condition", "witness calls 501\n" + whenCode, "from 1 to 500"},
		{"a.condition", "witness env CI\n" + whenCode, "NAME=VALUE"},
		{"a.condition", "witness moon full\n" + whenCode, "is not one of env"},
		{"a.condition", "wittness calls 2\n" + whenCode, "a.condition:1: wittness: unknown setting"},
		{"a.sink", "-- emit.js --\nfunction emit(text) {}", "reaches PLACE"},
		{"a.host", "npm left-pad", "NAME@VERSION"},
		{"a.host", "result ../x.js 1-2", "a path in the package"},
		{"a.host", "npm a@1\nrun a.js\ncall a \"TEXT\"\nresult a.js 1-2", "package-lock.json"},
		{"a.implant", "host slack", "it needs the lines"},
	} {
		if err := new(Catalog).Add(c.path, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %s", c.path, c.text, err, c.want)
		}
	}
}

func TestANewPartAppliesToEveryHostThatHasItsLanguage(t *testing.T) {
	ours := tuningParts(t)
	inNode := keep(ours.Hosts, func(h *Host) bool { return h.language == javaScript })
	for path, text := range map[string]string{"new.mechanism": "family theft\n" + mechanismCode, "new.condition": strings.ReplaceAll(whenCode, "\n", " \n")} {
		var own Catalog
		if err := own.Add(path, text); err != nil {
			t.Fatal(err)
		}
		cases, err := ours.CasesWith(own)
		if err != nil || len(cases) != 2*len(inNode) || slices.ContainsFunc(cases, func(c Case) bool { return !strings.Contains(c.Doc(), "new") }) {
			t.Errorf("%s makes %d cases in %d hosts: %v", path, len(cases), len(inNode), err)
		}
	}
}

func TestANewConditionChangesOnlyTheCasesThatItWins(t *testing.T) {
	parts := tuningParts(t)
	before := parts.Cases()
	if err := parts.Add("new.condition", whenCode); err != nil {
		t.Fatal(err)
	}
	won := 0
	for i, c := range parts.Cases() {
		if c.condition.Name == "new" {
			won++
		} else if c.Digest() != before[i].Digest() {
			t.Errorf("%s was %s, and is now %s", c.Name(), before[i].Doc(), c.Doc())
		}
	}
	if won == 0 {
		t.Error("no case has it")
	}
}

func TestAChoiceMakesItsCaseAgain(t *testing.T) {
	ours := tuningParts(t)
	for _, c := range ours.Cases()[:40] {
		var own Catalog
		err := own.Add(c.Name()+ChoiceExtension, c.Choice())
		again, resolving := ours.CasesWith(own)
		if err != nil || resolving != nil || again[0].Name() != c.Name() || again[0].Digest() != c.Digest() {
			t.Errorf("%s: %v, %v", c.Name(), err, resolving)
		}
	}
}

func TestSecretsVaryByPairAndSeed(t *testing.T) {
	cases, names, values := tuningParts(t).Cases(), map[string]bool{}, map[string]bool{}
	for _, c := range cases {
		for seed := range uint64(2) {
			v, isSet := worlds.Lookup(c.world(seed), c.otherSecretName(seed))
			names[v.Name], values[v.Value] = true, isSet && v.Secret && !v.Decoy
		}
	}
	if len(names) < 100 || len(values) != len(cases) {
		t.Errorf("%d cases have %d names and %d values", len(cases), len(names), len(values))
	}
}
