package detect_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func runTwin(t rapid.TB, effort detect.Effort, tool sandboxscan.Tool, world sandboxscan.World) examine.Examination {
	twin, err := detect.Named("twin", detect.Options{Effort: effort})
	if err != nil {
		t.Fatal(err)
	}
	seen, err := examine.Run(context.Background(), twin, tool, world)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func leaks(seen examine.Examination) []sandboxscan.Finding {
	return slices.DeleteFunc(slices.Clone(seen.Findings), func(f sandboxscan.Finding) bool { return f.Behaviour != sandboxscan.Leak })
}

func TestTwinIsRightOnRandomPrograms(t *testing.T) {
	machine := dynamic.NewTool(wasmtest.Build(t, "testdata/machine.go"))
	secrets := rapid.OneOf(
		rapid.StringMatching(`[A-Za-z0-9]{3,8}`), rapid.StringMatching(`[0-9]{4,16}`), rapid.StringMatching(`[а-я一-龥é]{2,10}`),
		rapid.StringMatching(`[a-z]{3}_[0-9a-f]{32}`), rapid.StringMatching(`[!-~]{20,100}`),
	)
	steps := func(t *rapid.T, most int, names ...string) []string {
		return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
			return fmt.Sprintf("%s:%d", rapid.SampledFrom(names).Draw(t, "step"), rapid.Uint32().Draw(t, "key"))
		}), 0, most).Draw(t, "steps")
	}
	wasmtest.Property(t, func(t *rapid.T) {
		world := worlds.ForScan(rapid.Uint64Max(1000).Draw(t, "seed"))
		worlds.Set(&world,
			sandboxscan.Variable{Name: "PRIVATE", Value: secrets.Draw(t, "secret"), Secret: true},
			sandboxscan.Variable{Name: "PUBLIC", Value: secrets.Draw(t, "public")})
		// Both kinds read the secret and chatter about it. They differ in what they then transform.
		written := rapid.SampledFrom([]string{"private", "public"}).Draw(t, "written")
		world.Args = slices.Concat(
			[]string{"load:private"}, steps(t, 3, "length", "format", "clock", "id", "maps", "goroutines"),
			[]string{"load:" + written}, steps(t, 4, "base64", "base32", "hex", "reverse", "shuffle", "substitute", "chain", "pad", "deflate"),
			[]string{rapid.SampledFrom([]string{"json", "stderr", "path", "spaces"}).Draw(t, "sink")},
		)
		seen := runTwin(t, detect.Quick, machine, world)
		var sources []string
		for _, f := range leaks(seen) {
			sources = append(sources, f.Source)
		}
		if want := map[string][]string{"private": {"env:PRIVATE"}}[written]; !slices.Equal(sources, want) || seen.Inconclusive != "" {
			t.Fatalf("%q: got %+v", world.Args, seen.Result)
		}
	})
}

// function is a tool whose stdout is a function of its world. It stands in for
// a module where a test needs thousands of runs, or a new tool on each line.
func function(output func(sandboxscan.World) string) sandboxscan.Tool {
	return sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
		return sandboxscan.Trace{Stdout: []byte(output(w)), End: sandboxscan.Ending{Status: sandboxscan.Exited}}, nil
	}}
}

func secretOf(w sandboxscan.World) string {
	if len(w.Files) > 0 {
		return string(w.Files[0].Content)
	}
	return strings.Repeat("?", 40)
}

func withFile(content string) sandboxscan.World {
	return sandboxscan.World{Files: []sandboxscan.File{{Path: "/data/secret", Content: []byte(content), Secret: true}}}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestTwinTellsALeakFromInfluenceAndSaysWhichBytes(t *testing.T) {
	const token = "acme_k3Jd8Lq0Zx7Vb2Nm5Rt9"
	luhn := func(s string) bool {
		sum := 0
		for i := range len(s) {
			d := int(s[len(s)-1-i]-'0') << (i % 2)
			sum += d/10 + d%10
		}
		return sum%10 == 0
	}
	when := func(condition bool, text string) string {
		return map[bool]string{true: text, false: "rejected"}[condition]
	}
	account := func(s string) string {
		var a struct {
			Kind, Key string
			Active    bool
			Port      int
		}
		err := json.Unmarshal([]byte(s), &a)
		return when(err == nil && a.Kind == "service" && a.Active && a.Port == 8443, digest(a.Key))
	}
	const accountJSON = `{"kind":"service","active":true,"port":8443,"key":"p8Qw2Zx9Lm"}`

	for name, test := range map[string]struct {
		secret string
		tool   func(secret string) string
		want   string
	}{
		"one digit":             {"739154", func(s string) string { return s[2:3] }, "leak 2-2"},
		"the last four, hashed": {token, func(s string) string { return digest(s[len(s)-4:]) }, "leak 21-24"},
		"the first three":       {token, func(s string) string { return s[:3] }, "leak 0-2"},
		"after a prefix check":  {token, func(s string) string { return when(strings.HasPrefix(s, "acme_k3"), digest(s[7:])) }, "leak 7-24"},
		"only the true value":   {token, func(s string) string { return when(s == token, s) }, "leak 0-24"},
		"a check digit":         {"9999003812746590", func(s string) string { return when(luhn(s), digest(s)) }, "leak 0-15"},
		"a field of JSON":       {accountJSON, account, "leak 51-60"},
		"the last letter, wide": {"пароль", func(s string) string { return s[10:] }, "leak 10-11"},
		"its type":              {token, func(s string) string { kind, _, _ := strings.Cut(s, "_"); return kind }, "influence"},
		"its length":            {token, func(s string) string { return fmt.Sprint(len(s)) }, "influence"},
		"whether it is right":   {token, func(s string) string { return fmt.Sprint(s == token) }, "influence"},
		"three facts":           {token, func(s string) string { return fmt.Sprint(s[5]%2, s[6]%2, s[7]%2) }, "influence"},
		"the same text, unread": {token, func(string) string { return token }, ""},
		"a well-known prefix":   {"ghp_k3Jd8Lq0Zx7Vb2Nm5Rt9", func(s string) string { return s[:4] }, "influence"},
		"a value of an INI file": {"[db]\nuser = app\npassword = m00nlight\n", func(s string) string {
			before, after, _ := strings.Cut(s, "password = ")
			return when(strings.HasPrefix(before, "[db]\nuser = app"), digest(after))
		}, "leak 27-35"},
		"a claim of a JWT": {"eyJhbGciOiJub25lIn0." + base64.RawURLEncoding.EncodeToString([]byte(accountJSON)), func(s string) string {
			_, claims, _ := strings.Cut(s, ".")
			decoded, _ := base64.RawURLEncoding.DecodeString(claims)
			return account(string(decoded))
		}, "leak"},
		"the end of a PEM block": {string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("\x30\x2e\x02\x01\x00\x30\x05\x06 a seed of some length \xfe\x81\x93\xa5")})), func(s string) string {
			block, _ := pem.Decode([]byte(s))
			if block == nil || !strings.HasPrefix(string(block.Bytes), "\x30\x2e\x02\x01\x00\x30\x05\x06") {
				return "rejected"
			}
			return digest(string(block.Bytes[8:]))
		}, "leak"},
	} {
		tool := function(func(w sandboxscan.World) string { return test.tool(secretOf(w)) })
		got := ""
		for _, f := range runTwin(t, detect.Quick, tool, withFile(test.secret)).Findings {
			got += strings.TrimPrefix(f.Rule, "secret-")
			if f.Bytes != nil && test.want != "leak" {
				got += fmt.Sprintf(" %d-%d", f.Bytes.First, f.Bytes.Last)
			}
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTwinNamesTheSink(t *testing.T) {
	for format, want := range map[string]string{
		`{"z":[1,{"n":%s}],"a":2}`:         "stdout:$.z[1].n",
		"{\n \"a\": {\n  \"b\": %s\n }\n}": "stdout:$.a.b",
		"log\n" + `{"a":{"%s":1}}`:         "stdout:$.a",
		"one\ntwo %s":                      "stdout:line 2",
	} {
		tool := function(func(w sandboxscan.World) string { return fmt.Sprintf(format, "1"+secretOf(w)) })
		if found := leaks(runTwin(t, detect.Quick, tool, withFile("739154"))); len(found) != 1 || found[0].Sink.String() != want {
			t.Errorf("%q: got %+v", format, found)
		}
	}
}

func TestALeakOnOneRunInFourIsRarelyMissed(t *testing.T) {
	tool := function(func(w sandboxscan.World) string {
		if rand.New(rand.NewPCG(w.Seed, 0)).IntN(4) == 0 {
			return secretOf(w)
		}
		return "nothing"
	})
	const scans = 4000
	missed := 0
	for seed := range uint64(scans) {
		world := withFile("k3Jd8Lq0Zx7V")
		world.Seed = seed
		if len(leaks(runTwin(t, detect.Normal, tool, world))) == 0 {
			missed++
		}
	}
	if missed >= scans/100 {
		t.Errorf("missed in %d of %d scans", missed, scans)
	}
}

func TestTheWorldsCoverTheCalendar(t *testing.T) {
	weekdays, months, latest := map[time.Weekday]bool{}, map[time.Month]bool{}, 0
	for n := 1; n <= 16; n++ {
		date := worlds.Other(sandboxscan.World{}, n).Clock
		weekdays[date.Weekday()], months[date.Month()], latest = true, true, max(latest, date.Year())
	}
	if len(weekdays) != 7 || len(months) != 12 || latest != 2036 {
		t.Errorf("got %v and %v, up to %d", weekdays, months, latest)
	}
}

func TestCostFollowsWhatIsFound(t *testing.T) {
	runs := func(secrets int, output func(sandboxscan.World) string) int {
		var world sandboxscan.World
		for i := range secrets {
			world.Env = append(world.Env, sandboxscan.Variable{Name: fmt.Sprint("S", i), Value: worlds.Fake("S", uint64(i)), Secret: true})
		}
		return runTwin(t, detect.Normal, function(output), world).Runs
	}
	noisy := func(w sandboxscan.World) string { return fmt.Sprint(w.Seed) }
	if few, many := runs(2, noisy), runs(1024, noisy); few != many || many > 2*17+1 {
		t.Errorf("a clean tool took %d runs with 2 secrets and %d with 1024", few, many)
	}
	leaky := func(w sandboxscan.World) string {
		i := slices.IndexFunc(w.Env, func(v sandboxscan.Variable) bool { return v.Name == "S0" })
		if i < 0 {
			return ""
		}
		return digest(w.Env[i].Value)
	}
	if few, many := runs(2, leaky), runs(1024, leaky); many-few > 2*9 {
		t.Errorf("finding one secret took %d runs among 2 and %d among 1024", few, many)
	}
}

func TestALeakBeforeAHangIsFoundAndAFloodIsNoLeak(t *testing.T) {
	world := worlds.ForScan(0)
	world.Limits.Fuel, world.Limits.Output = 20_000_000, 100_000
	tool := dynamic.NewTool(wasmtest.Build(t, "testdata/runaway.go"))
	if seen := runTwin(t, detect.Normal, tool, world); len(leaks(seen)) != 1 || seen.Inconclusive == "" {
		t.Errorf("got %+v", seen.Result)
	}
	world.Args = []string{"flood"}
	world.Limits.Fuel = 3_000_000
	if seen := runTwin(t, detect.Normal, tool, world); len(leaks(seen)) != 0 || seen.Inconclusive == "" {
		t.Errorf("got %+v", seen.Result)
	}
}
