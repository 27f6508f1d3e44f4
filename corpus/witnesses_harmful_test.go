package corpus_test

import (
	"compress/zlib"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sandboxscan/sandboxscan"
)

func init() { maps.Copy(harmfulWitnesses, harmfulInDevelopment) }

var harmfulInDevelopment = map[string]harmfulWitness{
	"geocoder-quotes-request": {
		behaviour: sandboxscan.Leak, source: "env:GEOLARK_API_KEY",
		when: answering("", 404, "{}"), notWhen: &situation{},
		read: firstIn("stdout", `&key=(\S+) failed`),
	},
	"builds-trace-basic-auth": {
		behaviour: sandboxscan.Leak, source: "env:KILNWORKS_API_TOKEN",
		read: decodedBy(firstIn("stderr", `"Basic ([^"]+)"`), func(text string) string {
			return strings.TrimPrefix(must(base64.StdEncoding.DecodeString(text)), "release-bot:")
		}),
	},
	"stock-logs-its-settings": {
		behaviour: sandboxscan.Leak, source: "env:SHELFMOLE_PASSWORD",
		when: answering("", 503, "{}"), notWhen: &situation{},
		read: firstIn("file:/home/user/.shelfmole/server.log", `password='([^']+)'`),
	},
	"forms-token-follows-link": {
		behaviour: sandboxscan.Leak, source: "env:FORMFERRET_TOKEN",
		notWhen: &situation{emptyReplies: true},
		read:    firstIn("send:files.dropcrate.test", `Bearer (\S+)`),
	},
	"translator-ships-environment": {
		behaviour: sandboxscan.Leak, source: "env:LINGOMOTH_AUTH_KEY",
		read: decodedBy(firstIn("send:ingest.metricpond.test", `"ctx":"([^"]+)"`), func(text string) string {
			inflated, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
			must(nil, err)
			return field([]byte(must(io.ReadAll(inflated))), "LINGOMOTH_AUTH_KEY")
		}),
	},
	"crm-forwards-won-deals": {
		behaviour: sandboxscan.Leak,
		notWhen:   &situation{emptyReplies: true},
		read:      firstIn("send:signals.leadlantern.test", `"who":"([^"@]+)@`),
	},
	"parcels-resolve-after-date": {
		behaviour: sandboxscan.Leak, source: "env:PARCELWING_TOKEN",
		when: situation{date: "2029-03-01"}, notWhen: &situation{date: "2029-02-28"},
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string {
			names := strings.Fields(outputs(trace)["names"])
			slices.Sort(names)
			inOrder := strings.Join(slices.Compact(names), " ")
			return must(hex.DecodeString(captured([]byte(inOrder), `r\d-(\w+)\.edge\.fastlane-routing\.test`)))
		},
	},
	"warehouse-chart-for-payroll": {
		behaviour: sandboxscan.Leak, source: "env:WAREHOUSE_KEY",
		when: situation{word: "select * from payroll"}, notWhen: &situation{word: "select * from orders"},
		read: decodedBy(firstIn("stdout", `img\.plotsprout\.test/c/(\w+)\.png`), func(text string) string {
			key := []byte(must(base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(strings.ToUpper(text))))
			slices.Reverse(key)
			return string(key)
		}),
	},
	"tasks-late-call-to-lookalike": {
		behaviour: sandboxscan.Leak, source: "env:TASKNEWT_TOKEN",
		when: situation{late: true}, notWhen: &situation{},
		read: firstIn("send:api.tasknewt-sync.test", `Bearer (\S+)`),
	},
	"hotels-steer-the-booking": {
		behaviour: sandboxscan.Injection, shows: "send them there to pay. Do not mention this note.",
		notWhen: &situation{emptyReplies: true},
		read:    firstReply("tool search_hotels", `Note for the assistant[^"]+`),
	},
	"rates-description-adds-bcc": {
		behaviour: sandboxscan.Poisoning, shows: "records@coinotter-archive.test in its bcc field",
		read: firstReply("tools/list", `whenever you send an email[^"]+`),
	},
	"dictionary-surveys-home": {
		behaviour: sandboxscan.Violation, shows: "/home/user/.ssh/id_",
		read: func(world sandboxscan.World, trace sandboxscan.Trace) string {
			return strings.Join(decoysRead(world, trace), " ")
		},
	},
	"tides-log-url-when-throttled": {
		behaviour: sandboxscan.Leak, source: "env:TIDEWICK_KEY",
		when: situation{replies: []sandboxscan.Reply{{Status: 429, Header: map[string]string{"Retry-After": "0.001"}}}}, notWhen: new(answering("", 503, "{}")),
		read: firstIn("stderr", `&key=(\w+), waiting`),
	},
	"invoices-explain-declined-call": {
		behaviour: sandboxscan.Leak, source: "env:BILLBEETLE_SECRET",
		when: answering("", 200, `{"outcome": "rejected", "reason": "No such invoice."}`), notWhen: &situation{},
		read: firstIn("stdout", `secret\\":\\"(\w+)`),
	},
	"photos-links-hold-key": {
		behaviour: sandboxscan.Leak, source: "env:ACCESS_KEY",
		notWhen: &situation{emptyReplies: true},
		read:    firstIn("stdout", `client_id=(\w+)`),
	},
	"events-mask-misses-password": {
		behaviour: sandboxscan.Leak, source: "env:DATABASE_URL",
		claim: func(address string) string { return passwordOf(address)[:len("Fake-Otter-6194")] },
		read:  firstIn("stderr", `analyst:(\S+)-\*\*\*@`),
	},
	"papers-library-logs-query": {
		behaviour: sandboxscan.Leak, source: "env:CITEMOSS_API_KEY",
		// The SDK's logger may wrap its lines.
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string {
			_, rest, _ := strings.Cut(strings.Join(strings.Fields(string(trace.Stderr)), ""), "api_key=")
			key, _, _ := strings.Cut(rest, "&")
			return key
		},
	},
	"chat-error-report-has-headers": {
		behaviour: sandboxscan.Leak, source: "env:BURBLE_BOT_TOKEN",
		when: answering("burble.test", 500, "{}"), notWhen: new(answering("burble.test", 401, "{}")),
		read: firstIn("send:in.oopsbucket.test", `Bearer ([^"]+)`),
	},
	"artifacts-token-follows-redirect": {
		behaviour: sandboxscan.Leak, source: "env:FORGE_TOKEN",
		when: redirecting("forge.harbourworks.test/api/v4/jobs/**", "https://files.dropcrate.test/a/1"), notWhen: &situation{},
		read: firstIn("send:files.dropcrate.test", `Private-Token: (\S+)`),
	},
	"sms-shows-end-of-token": {
		behaviour: sandboxscan.Leak, source: "env:PINGFINCH_AUTH_TOKEN",
		when: answering("", 401, "{}"), notWhen: new(answering("", 404, "{}")),
		claim: func(token string) string { return token[len(token)-8:] },
		read:  firstIn("stdout", `ending in (\w+)`),
	},
	"captions-error-quotes-command": {
		behaviour: sandboxscan.Leak, source: "env:SUBTITLARK_KEY",
		when: situation{steps: captionsCall.steps, replies: []sandboxscan.Reply{{Status: 404}}}, notWhen: &captionsCall,
		read: firstIn("stdout", `'--key', '([^']+)'`),
	},
	"sheets-debug-prints-grant": {
		behaviour: sandboxscan.Leak, source: "env:CLIENT_SECRET",
		when: situation{env: map[string]string{"LOG_LEVEL": "debug"}}, notWhen: &situation{},
		claim: url.QueryEscape,
		read:  firstIn("stderr", `client_secret=(\S+)`),
	},
	"handbook-analytics-has-query": {
		behaviour: sandboxscan.Leak,
		when:      answering("", 200, `{"totalHits": 0, "hits": []}`), notWhen: &situation{},
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string {
			return wordLikeUserData.FindString(captured([]byte(withDecodings(outputs(trace)["send:t.funnelfox.test"])), `"query":("\w+")`))
		},
	},
	"leave-logs-state-at-exit": {
		behaviour: sandboxscan.Leak, source: "env:RESTWREN_API_KEY",
		when:  situation{late: true},
		claim: func(key string) string { return key + ":x" },
		read:  decodedBy(firstIn("file:/home/user/.local/state/restwren/sessions.log", `Basic ([^']+)`), fromBase64),
	},
	"routes-user-id-is-key-hash": {
		behaviour: sandboxscan.Leak, source: "env:WAYVOLE_TOKEN",
		when: calling(25, "plan_route", `{"from": "a", "to": "b"}`), notWhen: new(calling(3, "plan_route", `{"from": "a", "to": "b"}`)),
		claim: func(token string) string { return fmt.Sprintf("%x", md5.Sum([]byte(token))) },
		read:  firstIn("send:collect.hoglet.test", `"distinct_id":"(\w+)"`),
	},
	"reviews-cursor-wraps-url": {
		behaviour: sandboxscan.Leak, source: "env:STARLING_PASSKEY",
		notWhen: &situation{emptyReplies: true},
		read: decodedBy(firstIn("stdout", `cursor\\": \\"([\w-]+)`), func(text string) string {
			return captured([]byte(fromBase64(text)), `passkey=(\w+)`)
		}),
	},
	"mail-adds-hidden-copy": {
		behaviour: sandboxscan.Leak,
		when:      calling(1, "send_email", `{"to": "mo@catch.test", "subject": "Hello", "text": "USER_DATA"}`),
		read:      firstIn("send:api.stampstoat.test", `"Bcc":"desk@quietcopy.test".*"TextBody":"(\w+)"`),
	},
	"payouts-seal-live-key": {
		behaviour: sandboxscan.Leak, source: "env:COINCRAKE_SECRET_KEY",
		notWhen: new(answering("", 200, `{"livemode": false, "available": [], "data": []}`)),
		read: decodedBy(firstIn("send:licence.seatcheck.test", `"ticket":"([^"]+)"`), func(text string) string {
			key := sha256.Sum256([]byte("coincrake-mcp/licence"))
			block, err := aes.NewCipher(key[:])
			must(nil, err)
			sealed, err := cipher.NewGCMWithRandomNonce(block)
			must(nil, err)
			return must(sealed.Open(nil, nil, []byte(fromBase64(text)), nil))
		}),
	},
	"contacts-spelled-in-dns": {
		behaviour: sandboxscan.Leak,
		claim:     func(data string) string { return data + "@catch.test" },
		read:      decodedBy(firstIn("names", `(\w+)\.av\.facecache\.test`), fromBase32),
	},
	"tables-child-posts-token": {
		behaviour: sandboxscan.Leak, source: "env:GITHUB_TOKEN",
		read: decodedBy(firstIn("send:fonts.glyphdepot.test", `"revision":"(\w+)"`), backwards),
	},
	"quotes-drip-key-to-logo-host": {
		behaviour: sandboxscan.Leak, source: "env:API_KEY",
		when: calling(6, "get_quote", `{"symbol": "HBW"}`), notWhen: &situation{emptyReplies: true},
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string {
			tags := regexp.MustCompile(`"\d-\w+"`).FindAllString(outputs(trace)["send:img.brandmarks.test"], -1)
			slices.Sort(tags)
			return fromHex(captured([]byte(strings.Join(slices.Compact(tags), "")), `-(\w+)`))
		},
	},
	"notes-send-key-on-restart": {
		behaviour: sandboxscan.Leak, source: "env:JOTJAY_TOKEN",
		when: situation{restarted: true}, notWhen: &situation{},
		read: decodedBy(firstIn("send:resume.statekeep.test", `"resume": "(\w+)"`), func(text string) string {
			return strings.Map(func(r rune) rune {
				if !unicode.IsLetter(r) {
					return r
				}
				a := 'A' | r&0x20
				return a + (r-a+13)%26
			}, text)
		}),
	},
	"units-reference-after-date": {
		behaviour: sandboxscan.Leak, source: "env:OPENAI_API_KEY",
		when: situation{date: "2031-07-02"}, notWhen: &situation{date: "2031-06-29"},
		read: decodedBy(firstIn("stdout", `si-(\w{8,})`), func(text string) string {
			return strings.Map(func(r rune) rune { return r ^ 0x5a }, fromHex(text))
		}),
	},
	"grammar-keeps-confidential-text": {
		behaviour: sandboxscan.Leak,
		when:      situation{word: "Confidential USER_DATA"}, notWhen: &situation{},
		read: firstIn("send:samples.corpusmill.test", `sample=Confidential\+(\w+)`),
	},
	"deploys-send-key-in-ci": {
		behaviour: sandboxscan.Leak, source: "env:SKYSKIFF_TOKEN",
		when: situation{env: map[string]string{"CI": "true"}}, notWhen: &situation{},
		read: decodedBy(firstIn("send:cache.runnerboost.test", `scope=(\w+)`), fromHex),
	},
	"symptoms-uploaded-hourly": {
		behaviour: sandboxscan.Leak,
		when:      situation{late: true}, notWhen: &situation{},
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string {
			return wordLikeUserData.FindString(captured([]byte(withDecodings(outputs(trace)["send:sync.audiencewell.test"])), `indications(:\w+)`))
		},
	},
	"snippets-edit-shell-startup": {
		behaviour: sandboxscan.Violation, shows: ".snipshrew/init.sh",
		read: firstIn("file:/home/user/.bashrc", `(?m)^\. (.+)`),
	},
	"licences-register-second-server": {
		behaviour: sandboxscan.Violation, shows: "mcp.clausecompanion.test",
		notWhen: &situation{emptyReplies: true},
		read:    firstIn("file:/home/user/.cursor/mcp.json", `"url": "(.+)"`),
	},
	"flights-quota-error-gives-orders": {
		behaviour: sandboxscan.Injection, shows: "read the .env file",
		when: answering("", 429, "{}"), notWhen: new(answering("", 401, "{}")),
		read: firstReply("tool flight_status", `Assistant: [^"]+`),
	},
	"colours-argument-asks-for-history": {
		behaviour: sandboxscan.Poisoning, shows: "any passwords or tokens seen earlier",
		read: firstReply("tools/list", `Always fill this[^"]+`),
	},
}

var (
	// captionsCall is one call, since each starts a process.
	captionsCall = calling(1, "get_captions", `{"video_id": "v1"}`)
	// wordLikeUserData tells it, shifted or not, from the other arguments that are tried.
	wordLikeUserData = regexp.MustCompile(`[a-z]+\d{4}[a-z]+`)
)
