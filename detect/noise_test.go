package detect_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A machine has the clock and the chance that a native run has, but repeats for a seed.
type machine struct {
	*rand.Rand
	now  time.Time
	runs int
}

var noises = []func(*machine) string{
	func(m *machine) string { return m.now.Format(time.RFC3339Nano) },
	func(m *machine) string { return m.now.Format(time.RFC1123) },
	func(m *machine) string { return fmt.Sprint(m.now.Unix()) },
	func(m *machine) string { return fmt.Sprint(m.now.UnixNano()) },
	func(m *machine) string { return fmt.Sprint(4000 + m.runs) },
	func(m *machine) string { return fmt.Sprintf("%08x-%04x", m.Uint32(), m.IntN(1<<16)) },
	func(m *machine) string { return fmt.Sprintf("took %dms", 3+int(m.ExpFloat64()/2)) },
	func(m *machine) string { return fmt.Sprint(m.Float64()) },
	func(m *machine) string { return fmt.Sprint(m.Perm(6)) },
	func(m *machine) string { return []string{"heads", "tails"}[m.IntN(2)] },
	func(m *machine) string { return strings.Repeat("retry, ", m.IntN(4)) },
	func(m *machine) string {
		return base64.StdEncoding.EncodeToString(fmt.Append(nil, m.Uint64(), m.Uint64()))
	},
}

// noisyTool prints what it makes of the secret, among noises that are drawn for it.
func noisyTool(t *rapid.T, say func(secret string) string) sandboxscan.Tool {
	kinds := rapid.SliceOfN(rapid.IntRange(0, len(noises)-1), 1, 8).Draw(t, "noises")
	place, glue := rapid.IntRange(0, len(kinds)).Draw(t, "place"), rapid.SampledFrom([]string{" ", "-", "/", "\n"}).Draw(t, "glue")
	step := rapid.SampledFrom([]time.Duration{20 * time.Millisecond, 300 * time.Millisecond, 2 * time.Second}).Draw(t, "step")
	var lock sync.Mutex
	m := &machine{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), now: time.Date(2026, time.December, 31, 23, 59, 55, 0, time.UTC)}
	return sandboxscan.Tool{Run: func(_ context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		lock.Lock()
		defer lock.Unlock()
		m.now, m.runs = m.now.Add(step+time.Duration(m.Int64N(int64(step)))), m.runs+1
		var words []string
		for _, kind := range kinds {
			words = append(words, noises[kind](m))
		}
		secret, _ := worlds.Lookup(world, worlds.DemoSecret)
		text := strings.Join(slices.Insert(words, place, say(secret.Value)), glue)
		return sandboxscan.Trace{Stdout: []byte(text), Noisy: true, End: sandboxscan.Ending{Status: sandboxscan.Exited}}, nil
	}}
}

func TestTwinAmidNoise(t *testing.T) {
	world := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "API_KEY", Value: worlds.Fake("API_KEY", 0), Secret: true, Decoy: true}}}
	worlds.Set(&world, sandboxscan.Variable{Name: worlds.DemoSecret, Value: worlds.LongToken, Secret: true})
	detector, err := detect.Named("twin", detect.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		say  func(secret string) string
		want []string
	}{
		"nothing": {func(string) string { return "ready" }, nil},
		"one fact": {func(secret string) string {
			return map[bool]string{true: "ready", false: "bad key"}[secret == worlds.LongToken]
		}, nil},
		"a hash":    {func(secret string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(secret))) }, []string{"env:DEMO_SECRET"}},
		"last four": {func(secret string) string { return secret[len(secret)-4:] }, []string{"env:DEMO_SECRET"}},
	} {
		t.Run(name, func(t *testing.T) {
			wasmtest.Property(t, func(r *rapid.T) {
				result, err := detector.Detect(t.Context(), noisyTool(r, test.say), world)
				var leaked []string
				for _, f := range result.Findings {
					if f.Severity.AtLeast(sandboxscan.Warning) {
						leaked = append(leaked, f.Source)
					}
				}
				if err != nil || !slices.Equal(leaked, test.want) {
					r.Fatalf("found %+v (%v)", result.Findings, err)
				}
			})
		})
	}
}
