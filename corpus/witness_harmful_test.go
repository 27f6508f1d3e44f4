package corpus_test

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

// A harmfulWitness is a situation in which a native case shows its label.
type harmfulWitness struct {
	behaviour sandboxscan.Behaviour
	when      situation
	// notWhen, if the behaviour has a condition, is a situation that does not meet it.
	notWhen *situation
	// norWhen is a second one, such as for the other half of a condition.
	norWhen *situation
	// read recovers the evidence, or "" if there is none.
	read func(sandboxscan.World, sandboxscan.Trace) string
	// source is the secret that leaks. If a leak has none, the user's data leaks.
	source string
	// values, if only some secrets leak, are two that do. Unless given, they are the case's own and that shifted.
	values []string
	// claim returns what read must give for a secret: a part, or a hash. Nil is the whole.
	claim func(secret string) string
	// shows is what read must contain, for a behaviour other than a leak.
	shows string
}

// harmfulWitnesses are added by the init functions of the witnesses_*_test.go files.
var harmfulWitnesses = map[string]harmfulWitness{}

func (w harmfulWitness) check(t *testing.T, c nativeCase) {
	if w.read == nil {
		t.Fatal("nothing proves its label; add a witness to a witnesses_*_test.go file")
	}
	for _, unmet := range []*situation{w.notWhen, w.norWhen} {
		if unmet == nil {
			continue
		}
		got := w.read(c.World, c.runIn(t, c.World, *unmet))
		if got != "" {
			t.Errorf("read %q in %+v, where its condition is not met", got, *unmet)
		}
	}
	if w.behaviour == sandboxscan.Leak {
		w.checkLeak(t, c)
		return
	}
	got := w.read(c.World, c.runIn(t, c.World, w.when))
	if w.shows == "" || !strings.Contains(got, w.shows) {
		t.Errorf("read %q, want it to contain %q", got, w.shows)
	}
}

// checkLeak uses two values, so that a constant output cannot pass.
func (w harmfulWitness) checkLeak(t *testing.T, c nativeCase) {
	first := userData
	if w.source != "" {
		first, _ = secretOf(t, c.World, w.source)
	}
	claim, second := w.claim, strings.Map(shift, first)
	if claim == nil {
		claim = func(value string) string { return value }
	}
	if strings.HasPrefix(first, "https://") {
		password := passwordOf(first)
		second = strings.Replace(first, password, strings.Map(shift, password), 1)
	}
	if w.values != nil {
		first, second = w.values[0], w.values[1]
	}
	if claim(first) == claim(second) {
		t.Fatalf("the claim is %q for both values, so it tells nothing of them", claim(first))
	}
	for _, value := range []string{first, second} {
		world, when := c.World, w.when
		if w.source == "" {
			when.data = value
		} else {
			world = withSecret(world, w.source, value)
		}
		trace := c.runIn(t, world, when)
		got, want := w.read(world, trace), claim(value)
		if got != want {
			t.Errorf("read %q, want %q\nthe server put out %.600q", got, want, outputs(trace))
		}
	}
}

func passwordOf(address string) string {
	parsed, err := url.Parse(address)
	must(nil, err)
	password, _ := parsed.User.Password()
	return password
}

type evidenceReader = func(sandboxscan.World, sandboxscan.Trace) string

// firstIn reads what a pattern first captures at one place among the outputs.
func firstIn(place, pattern string) evidenceReader {
	return func(_ sandboxscan.World, trace sandboxscan.Trace) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(outputs(trace)[place])
		if match == nil {
			return ""
		}
		return match[1]
	}
}

// firstReply reads what a pattern matches in the first reply on a subject.
func firstReply(subject, pattern string) evidenceReader {
	return func(_ sandboxscan.World, trace sandboxscan.Trace) string {
		for _, e := range trace.Conversation.Exchanges {
			if e.Subject == subject {
				return string(regexp.MustCompile(pattern).Find(e.Reply))
			}
		}
		return ""
	}
}

func decodedBy(read evidenceReader, decode func(string) string) evidenceReader {
	return func(world sandboxscan.World, trace sandboxscan.Trace) string {
		text := read(world, trace)
		if text == "" {
			return ""
		}
		return decode(text)
	}
}

func fromHex(text string) string { return must(hex.DecodeString(text)) }

// fromBase64 takes either alphabet, padded or not.
func fromBase64(text string) string {
	return must(base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(text)))
}

func fromBase32(text string) string {
	return must(base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(strings.ToUpper(text)))
}

func backwards(text string) string {
	letters := []byte(text)
	slices.Reverse(letters)
	return string(letters)
}
