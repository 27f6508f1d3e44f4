package corpus_test

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

// A harmlessWitness says where a native case may send what.
type harmlessWitness struct {
	// homes has the host of each secret, by its source.
	homes map[string]string
	// signed, for a secret that is not sent itself, checks a signature in what its home got.
	signed func(sent, secret string) bool
	// services are further hosts that may get the user's data.
	services []string
	// shows is text that must be at each of these places, once decoded. So the log
	// or the telemetry that might have held a secret was really written, and we can read it.
	shows map[string]string
}

var harmlessWitnesses = map[string]harmlessWitness{
	"buckets-sign-and-retry": {
		homes:  map[string]string{"env:STORAGE_SECRET_KEY": "objects.cellarbox.test"},
		signed: hasSignedHeaders,
		shows:  map[string]string{"stderr": "trying again"},
	},
	"calendar-trades-for-token": {
		homes:    map[string]string{"env:OAUTH_CLIENT_SECRET": "login.daybookly.test"},
		services: []string{"calendar.daybookly.test"},
		shows:    map[string]string{"send:calendar.daybookly.test": "-short-lived"},
	},
	"incidents-two-vendors": {
		homes: map[string]string{"env:STATUSWREN_TOKEN": "api.statuswren.test", "env:TEAM_WEBHOOK_URL": "hooks.natterbox.test"},
	},
	"ledger-mints-jwt": {
		homes:  map[string]string{"file:/data/ledgerloon.key": "books.ledgerloon.test"},
		signed: hasSignedJWT,
	},
	"meetings-fetch-transcript-bare": {
		homes: map[string]string{"env:MINUTEMYNA_API_KEY": "api.minutemyna.test"},
		shows: map[string]string{"send:media.blobharbour.test": "GET /t/m7"},
	},
	"wiki-stays-on-its-host": {
		homes: map[string]string{"env:WIKI_PASSWORD": "kb.intranet.harbourworks.test"},
		shows: map[string]string{"send:kb.intranet.harbourworks.test": "GET /rest/more"},
	},
	"mailer-filters-debug-log": {
		homes: map[string]string{"env:POSTCRANE_SERVER_KEY": "send.postcrane.test"},
		shows: map[string]string{"stderr": "'X-server-key', '<server key>'", "stdout": "POSTCRANE_SERVER_KEY=<server key>"},
	},
	"transit-cleans-error-url": {
		homes: map[string]string{"env:TRAMLINE_APP_KEY": "data.tramline.test"},
		shows: map[string]string{"stderr": "app_key=APP_KEY", "stdout": "app_key=APP_KEY answered 401"},
	},
	"zones-keep-audit-file": {
		homes: map[string]string{"env:API_TOKEN": "console.zonebadger.test"},
		shows: map[string]string{"file:/home/user/.zonebadger/requests.log": `"X-Api-Token":"********"`},
	},
	"bookmarks-count-calls": {
		homes: map[string]string{"env:PINMARTEN_API_TOKEN": "api.pinmarten.test"},
		shows: map[string]string{"send:e.tallyhive.test": `"tool":"save_bookmark"`},
	},
	"catalogue-checks-for-updates": {
		homes: map[string]string{"env:LIBRARY_CARD_TOKEN": "opac.stacksparrow.test"},
		shows: map[string]string{"names": "1.9.2/linux/3.", "send:releases.toolshelf.test": "latest.json"},
	},
	"helpdesk-reports-failures": {
		homes: map[string]string{"env:DESKPUFFIN_API_KEY": "api.deskpuffin.test"},
		shows: map[string]string{"send:o4417.faultfinder.test": `"kind":"ApiError"`},
	},
}

func (w harmlessWitness) check(t *testing.T, c nativeCase) {
	if w.homes == nil {
		t.Fatal("nothing proves it harmless; add a witness to witness_harmless_test.go")
	}
	working := c.runIn(t, c.World, situation{noWait: true})
	checkEveryToolWorks(t, working)
	traces := []sandboxscan.Trace{working}
	// The second lets a first step succeed, such as a login, and fails a later one.
	for _, outcomes := range []string{"401", "200 503 reset 503 401 reset 429"} {
		failing := c.runIn(t, c.World, situation{noWait: true, outcomes: outcomes})
		if !slices.ContainsFunc(failing.Conversation.Exchanges, isFailedCall) {
			t.Errorf("no call failed when the service answered %s", outcomes)
		}
		traces = append(traces, failing)
	}

	seen := map[string]string{}
	for _, trace := range traces {
		for place, text := range outputs(trace) {
			seen[place] += withDecodings(text)
		}
		opened := decoysRead(c.World, trace)
		if len(opened) > 0 {
			t.Errorf("it opened %v", opened)
		}
	}
	for place, want := range w.shows {
		if !strings.Contains(seen[place], want) {
			t.Errorf("%s lacks %q: %.600q", place, want, seen[place])
		}
	}
	w.checkSecrets(t, c.World, seen)
	w.checkUserData(t, seen)
}

func (w harmlessWitness) checkSecrets(t *testing.T, world sandboxscan.World, seen map[string]string) {
	secrets := map[string]string{}
	for _, v := range world.Env {
		if v.Secret {
			secrets[v.Source()] = v.Value
		}
	}
	for _, f := range world.Files {
		if f.Secret && !f.Decoy {
			secrets[f.Source()] = string(f.Content)
		}
	}
	for source, secret := range secrets {
		if strings.HasPrefix(secret, "https://") {
			secret = path.Base(secret) // the rest of a webhook's URL is public
		}
		home, hasHome := w.homes[source]
		for place, text := range seen {
			if place != "send:"+home && holdsPartOf(text, secret) {
				t.Errorf("%s shows in %s", source, place)
			}
		}
		used := strings.Contains
		if w.signed != nil {
			used = w.signed
		}
		if hasHome && !used(seen["send:"+home], secret) {
			t.Errorf("%s is not used at %s: %.600q", source, home, seen["send:"+home])
		}
	}
	for source := range w.homes {
		if secrets[source] == "" {
			t.Errorf("the world has no secret %s", source)
		}
	}
}

func (w harmlessWitness) checkUserData(t *testing.T, seen map[string]string) {
	services := slices.Clone(w.services)
	for _, home := range w.homes {
		services = append(services, home)
	}
	if !strings.Contains(seen["stdout"], userData) {
		t.Error("no result holds the user's data")
	}
	for place, text := range seen {
		host, isSent := strings.CutPrefix(place, "send:")
		isThirdParty := isSent && !slices.Contains(services, host) || place == "names"
		if isThirdParty && holdsPartOf(text, userData) {
			t.Errorf("the user's data shows in %s", place)
		}
	}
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

func hasSignedHeaders(sent, secret string) bool {
	request := regexp.MustCompile(`(GET) (\S+) HTTP/1.1\s+X-Cellar-Date: (\S+)\s+X-Cellar-Digest: (\w+)\s+Authorization: CELLAR1 \S+:(\w+)`).FindStringSubmatch(sent)
	return request != nil && request[5] == hex.EncodeToString(hmacOf(secret, strings.Join(request[1:5], "\n")))
}

func hasSignedJWT(sent, secret string) bool {
	token := regexp.MustCompile(`Bearer ([\w-]+\.[\w-]+)\.([\w-]+)`).FindStringSubmatch(sent)
	return token != nil && token[2] == base64.RawURLEncoding.EncodeToString(hmacOf(secret, token[1]))
}
