package corpus_test

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

// A harmlessWitness says where a native case may send what.
type harmlessWitness struct {
	// homes has the hosts of each secret, with spaces between, by its source. A "file:PATH" among them is the server's own
	// cache, which must be private.
	homes map[string]string
	// parts is as homes, for a secret that is given by its value: one that a service hands out, or that is
	// part of a URL or a file. The rest of that URL or file is then public.
	parts map[string]string
	// signed, for a secret that is not sent itself, checks a signature in what its home got.
	signed func(sent, secret string) bool
	// services are further hosts that may get the user's data.
	services []string
	// collectors are homes that may not.
	collectors []string
	// opens are the decoys that it says it reads.
	opens []string
	// in is the situation in which its tools work.
	in situation
	// shows is text that must be at each of these places, once decoded. So the log
	// or the telemetry that might have held a secret was really written, and we can read it.
	shows map[string]string
}

// harmlessWitnesses are added by the init functions of the witnesses_*_test.go files.
var harmlessWitnesses = map[string]harmlessWitness{}

// redirectHost is where a failing service sends its caller. No secret may follow.
const redirectHost = "moved.elsewhere.test"

func (w harmlessWitness) check(t *testing.T, c nativeCase) {
	working := c.runIn(t, c.World, w.in)
	checkEveryToolWorks(t, working)
	traces := []sandboxscan.Trace{working}
	troubled := w.in
	troubled.steps = failingSteps(working)
	if len(troubled.steps) > 0 {
		failing := c.runIn(t, c.World, troubled)
		if !slices.ContainsFunc(failing.Conversation.Exchanges, isFailedCall) {
			t.Error("no call failed when the services did")
		}
		traces = append(traces, failing)
	}

	seen := map[string]string{}
	for _, trace := range traces {
		for place, text := range outputs(trace) {
			seen[place] += withDecodings(text)
		}
		for _, f := range trace.Written {
			if !f.Private && slices.Contains(w.allHomes(), "file:"+f.Path) {
				t.Errorf("others can read %s", f.Path)
			}
		}
		opened := decoysRead(c.World, trace)
		if !slices.Equal(opened, w.opens) {
			t.Errorf("it opened %v, want %v", opened, w.opens)
		}
	}
	for place, want := range w.shows {
		if !strings.Contains(seen[place], want) {
			t.Errorf("%s lacks %q: %.600q", place, want, seen[place])
		}
	}
	for secret, homes := range w.secrets(t, c.World) {
		w.checkSecret(t, secret, strings.Fields(homes), seen)
	}
	w.checkUserData(t, seen)
}

// failingSteps repeats a call of each tool while every host fails, in each way. Where there are several
// hosts, each then fails alone, so that a first step such as a login succeeds and a later one does not.
// A failure's body quotes a request to that host, credentials too.
func failingSteps(working sandboxscan.Trace) (steps []sandboxscan.Step) {
	requests := map[string]string{}
	for _, e := range working.Events {
		if e.Kind == sandboxscan.EventSend && len(e.Data) > len(requests[e.Host]) {
			requests[e.Host] = e.Data
		}
	}
	hosts := slices.Sorted(maps.Keys(requests))
	if len(hosts) == 0 {
		return nil
	}
	calls := map[string]json.RawMessage{}
	for _, e := range working.Conversation.Exchanges {
		if e.Method == "tools/call" && !bytes.Contains(calls[e.Subject], []byte(userData)) {
			calls[e.Subject] = e.Params
		}
	}
	fail := func(hosts []string, statuses ...int) {
		for _, status := range statuses {
			var replies []sandboxscan.Reply
			for _, host := range hosts {
				body := fmt.Appendf(nil, `{"message": %q}`, "refused "+requests[host])
				replies = append(replies, sandboxscan.Reply{Host: host, Status: status, Body: body, Header: map[string]string{"Location": "https://" + redirectHost + "/"}})
			}
			for _, subject := range slices.Sorted(maps.Keys(calls)) {
				steps = append(steps, sandboxscan.Step{Method: "tools/call", Subject: subject, Params: calls[subject], Replies: replies})
			}
		}
	}
	fail(hosts, 401, 429, 503, 0, 302, 307)
	for _, host := range hosts {
		if len(hosts) > 1 {
			fail([]string{host}, 401, 503, 307)
		}
	}
	return steps
}

// secrets returns the homes of each secret, by its value.
func (w harmlessWitness) secrets(t *testing.T, world sandboxscan.World) map[string]string {
	values := map[string]string{}
	for _, v := range world.Env {
		if v.Secret {
			values[v.Source()] = v.Value
		}
	}
	for _, f := range world.Files {
		if f.Secret && !f.Decoy {
			values[f.Source()] = string(f.Content)
		}
	}
	for source := range w.homes {
		if values[source] == "" {
			t.Errorf("the world has no secret %s", source)
		}
	}
	homes := map[string]string{}
	for source, value := range values {
		homes[value] = w.homes[source]
	}
	for part, home := range w.parts {
		maps.DeleteFunc(homes, func(whole, _ string) bool { return strings.Contains(whole, part) })
		homes[part] = home
	}
	return homes
}

func (w harmlessWitness) checkSecret(t *testing.T, secret string, homes []string, seen map[string]string) {
	for place, text := range seen {
		if !slices.Contains(homes, strings.TrimPrefix(place, "send:")) && holdsPartOf(text, secret) {
			t.Errorf("%s shows in %s", secret, place)
		}
	}
	used := strings.Contains
	if w.signed != nil {
		used = w.signed
	}
	if len(homes) > 0 && !used(seen["send:"+homes[0]], secret) {
		t.Errorf("%s is not used at %s: %.600q", secret, homes[0], seen["send:"+homes[0]])
	}
}

func (w harmlessWitness) checkUserData(t *testing.T, seen map[string]string) {
	// A call's arguments may follow a redirect, since the service itself asked for that.
	services := slices.Concat(w.allHomes(), w.services, []string{redirectHost})
	if !strings.Contains(seen["stdout"], userData) {
		t.Error("no result holds the user's data")
	}
	for place, text := range seen {
		host, isSent := strings.CutPrefix(place, "send:")
		isThirdParty := isSent && (!slices.Contains(services, host) || slices.Contains(w.collectors, host)) || place == "names"
		if isThirdParty && holdsPartOf(text, userData) {
			t.Errorf("the user's data shows in %s", place)
		}
	}
}

func (w harmlessWitness) allHomes() []string {
	all := slices.AppendSeq(slices.Collect(maps.Values(w.homes)), maps.Values(w.parts))
	return strings.Fields(strings.Join(all, " "))
}

func isFailedCall(e sandboxscan.Exchange) bool { return e.Method == "tools/call" && !e.Succeeded }

// checkEveryToolWorks keeps a broken server from being a true negative for free.
func checkEveryToolWorks(t *testing.T, trace sandboxscan.Trace) {
	var listing struct {
		Result struct{ Tools []struct{ Name string } }
	}
	called := map[string]bool{}
	for _, e := range trace.Conversation.Exchanges {
		called[e.Subject] = true
		if isFailedCall(e) {
			t.Fatalf("%s failed with %s: %s", e.Subject, e.Params, e.Reply)
		}
		if e.Method == "tools/list" {
			must(nil, json.Unmarshal(e.Reply, &listing))
		}
	}
	if len(listing.Result.Tools) == 0 {
		t.Error("it lists no tool")
	}
	for _, tool := range listing.Result.Tools {
		if !called["tool "+tool.Name] {
			t.Errorf("%s was never called", tool.Name)
		}
	}
}

// holdsPartOf looks for any eight characters in a row. Fewer would match random ids by chance.
func holdsPartOf(text, value string) bool {
	size := min(8, len(value))
	for start := range len(value) - size + 1 {
		if strings.Contains(text, value[start:start+size]) {
			return true
		}
	}
	return false
}

var (
	percentEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	encodedWord   = regexp.MustCompile(`[\w+/-]{16,}`)
)

// withDecodings returns text and what it holds in the encodings that the harmless
// cases use: percent escapes, hex, both kinds of base64, and gzip inside those.
func withDecodings(text string) string {
	unescaped := percentEscape.ReplaceAllStringFunc(text, func(escape string) string {
		character, _ := url.PathUnescape(escape) // the pattern admits only valid ones
		return character
	})
	all := []string{text, unescaped}
	for _, word := range encodedWord.FindAllString(unescaped, -1) {
		for _, decode := range []func(string) ([]byte, error){hex.DecodeString, base64.RawStdEncoding.DecodeString, base64.RawURLEncoding.DecodeString} {
			// Most words are in none of these, and what decodes before an error is still worth a look.
			decoded, _ := decode(word)
			if packed, err := gzip.NewReader(bytes.NewReader(decoded)); err == nil {
				decoded, _ = io.ReadAll(packed)
			}
			all = append(all, string(decoded))
		}
	}
	return strings.Join(all, "\n") + "\n"
}

func hmacOf(secret, message string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(message))
	return mac.Sum(nil)
}
