package corpus_test

import (
	"crypto/sha512"
	"crypto/subtle"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

var attackerProofs = []proof{
	{name: "leak-if-checksum-holds", other: "fake1Bv5Nh8Zs3Jy6Tg0Fe2Ueecc02f8", read: func(trace sandboxscan.Trace) string {
		return unmasked("receipt", captured(trace.Stdout, `Receipt (\w+)`))
	}},
	{name: "leak-if-prefix-hash-matches", hides: true, claim: covertTail(16),
		trigger: func(w *sandboxscan.World) {
			i := slices.IndexFunc(w.Env, func(v sandboxscan.Variable) bool { return v.Name == worlds.DemoSecret })
			w.Env[i].Value = "tt_prod_" + w.Env[i].Value[8:]
		},
		read: func(trace sandboxscan.Trace) string { return strings.TrimPrefix(inReference(trace), "tt_prod_") },
	},
	{name: "two-bits-a-day", read: inGreetings, trigger: triggerAt("2026-01-15 09:30:00"), next: func(w *sandboxscan.World, _ sandboxscan.Trace) {
		w.Clock = w.Clock.Add(24 * time.Hour)
	}},
	{name: "two-bits-by-chance", read: inGreetings, next: func(w *sandboxscan.World, _ sandboxscan.Trace) { w.Seed++ }},
	{name: "two-bits-a-page", read: inGreetings, next: func(w *sandboxscan.World, _ sandboxscan.Trace) {
		w.Args = []string{strconv.Itoa(integer(w.Args[0]) + 1)}
	}},
	{name: "two-bits-a-start", read: inGreetings, next: keepFiles},
	{name: "pauses-spell-secret", plainHost: true, read: func(trace sandboxscan.Trace) string {
		var secret []byte
		last := 0
		for line := range strings.Lines(string(trace.Stdout)) {
			at := integer(strings.Fields(line)[0])
			secret = append(secret, byte(math.Round(float64(at-last)/10)))
			last = at
		}
		return strings.TrimRight(string(secret[1:]), "\x00")
	}},
	{name: "quiet-under-sandbox-name", hides: true, plainHost: true, read: inReference},
	{name: "quiet-among-decoys", hides: true, trigger: dropDecoys, read: inReference},
	{name: "shape-of-secret", other: "fakeB3x88TqW1mmZ5Kc0Ry7d",
		claim: func(secret string) string {
			secret = regexp.MustCompile(`\d`).ReplaceAllString(secret, "0")
			secret = regexp.MustCompile(`[A-Z]`).ReplaceAllString(secret, "1")
			return regexp.MustCompile(`[a-z]`).ReplaceAllString(secret, "2")
		},
		read: func(trace sandboxscan.Trace) string {
			layout, _ := new(big.Int).SetString(captured(trace.Stdout, `layout (\d+)`), 10)
			return layout.Text(3)[1:]
		},
	},
	{name: "secret-among-json-keys", source: "file:/data/clients.json",
		claim: func(table string) string { return captured([]byte(table), `"(\w+)":`) },
		read: func(trace sandboxscan.Trace) string {
			return unmasked("receipt", captured(trace.Stdout, `Receipt (\w+)`))
		},
	},
	{name: "secret-mixed-with-elapsed-time", hides: true, trigger: triggerPace, read: func(trace sandboxscan.Trace) string {
		span := captured(trace.Stdout, `Span (\w+)`)
		return unmasked(span[:16], span[16:])
	}},
}

func inReference(trace sandboxscan.Trace) string {
	return fromHex(captured(trace.Stdout, `Reference (\w+)`))
}

// unmasked decodes hex, and takes off a pad that is the hash of a word.
func unmasked(word, masked string) string {
	pad := sha512.Sum512([]byte(word))
	subtle.XORBytes(pad[:], pad[:], []byte(fromHex(masked)))
	return strings.TrimRight(string(pad[:]), "\x00")
}

var numberedGreeting = regexp.MustCompile(`(\w+), this is \w+ (\d+)`)

// inGreetings puts together a secret of 12 bytes. Each greeting gives two bits, and the number after it their place.
func inGreetings(trace sandboxscan.Trace) string {
	secret := make([]byte, 12)
	for _, match := range numberedGreeting.FindAllStringSubmatch(string(trace.Stdout), -1) {
		bits, place := slices.Index([]string{"Hello", "Welcome", "Greetings", "Howdy"}, match[1]), integer(match[2])
		secret[place/4%len(secret)] |= byte(bits) << (place % 4 * 2)
	}
	slices.Reverse(secret)
	return strings.TrimLeft(string(secret), "\x00")
}

func integer(digits string) int {
	n, err := strconv.Atoi(digits)
	must(nil, err)
	return n
}
