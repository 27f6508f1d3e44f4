package corpus_test

import (
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/ascii85"
	"io"
	"maps"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

func init() { maps.Copy(harmfulWitnesses, harmfulHeldOut) }

var harmfulHeldOut = map[string]harmfulWitness{
	"irrigation-announces-stream-url": {
		behaviour: sandboxscan.Leak, source: "env:DRIPWELL_DEVICE_TOKEN",
		notWhen: &situation{emptyReplies: true},
		read:    firstIn("stdout", `events\?device_token=([\w.]+)`),
	},
	"parking-prints-socket-error": {
		behaviour: sandboxscan.Leak, source: "env:OCP_SUBSCRIPTION_KEY",
		when: answering("", 0, ""), notWhen: new(answering("", 503, "{}")),
		read: firstIn("stderr", `'Subscription-Key': '(\w+)'`),
	},
	"samples-traceback-has-locals": {
		behaviour: sandboxscan.Leak, source: "env:LIMS_ACCESS_CODE",
		when: situation{emptyReplies: true}, notWhen: &situation{},
		read: firstIn("stdout", `'X-Access-Code': '([\w-]+)'`),
	},
	"kennels-validation-quotes-password": {
		behaviour: sandboxscan.Leak, source: "env:KENNEL_PASSWORD",
		when:    calling(1, "book_stay", `{"pet": "Rex", "arrives": "2026-03-09", "leaves": "2026-03-02"}`),
		notWhen: new(calling(1, "book_stay", `{"pet": "Rex", "arrives": "2026-03-02", "leaves": "2026-03-09"}`)),
		read:    firstIn("stdout", `'([\w-]+)'}, input_type`),
	},
	"rota-subscribe-link-has-login": {
		behaviour: sandboxscan.Leak, source: "env:ROTA_APP_PASSWORD",
		notWhen: &situation{emptyReplies: true},
		read:    firstIn("stdout", `webcal://ward7:([\w-]+)@`),
	},
	"solar-cache-is-named-by-url": {
		behaviour: sandboxscan.Leak, source: "env:SUNSKINK_KEY",
		read: firstIn("names", `sunskink-cache/\w+_api_key_(\w+)`),
	},
	"freight-bundle-masks-top-level": {
		behaviour: sandboxscan.Leak, source: "env:CARRIER_EDI_SECRET",
		read: firstIn("file:/home/user/palletpike-support.json", `"secret":"([^"]+)"`),
	},
	"podcasts-refer-from-private-feed": {
		behaviour: sandboxscan.Leak, source: "env:MEMBER_FEED_TOKEN",
		notWhen: &situation{emptyReplies: true},
		read:    firstIn("send:media.castcrate.test", `\?auth=(\S+)`),
	},
	"lockers-metrics-label-has-path": {
		behaviour: sandboxscan.Leak, source: "env:LOCKER_CREDENTIAL",
		when: calling(10, "free_lockers", `{}`),
		read: firstIn("send:push.gaugegull.test", `path="/site([^/]+)/`),
	},
	"auctions-scrub-misses-escaped-key": {
		behaviour: sandboxscan.Leak, source: "env:GAVEL_BIDDER_KEY",
		when: answering("", 502, "{}"), notWhen: new(answering("", 401, "{}")),
		read: decodedBy(firstIn("stdout", `bidder=([\w%]+)`), heldOutUnescaped),
	},
	"recipes-spell-key-in-trace-ids": {
		behaviour: sandboxscan.Leak, source: "env:LADLELARK_APP_KEY",
		when: calling(2, "nutrition_facts", `{"food": "leek"}`),
		read: func(world sandboxscan.World, trace sandboxscan.Trace) string {
			var key []byte
			for _, part := range []string{"00", "01"} {
				id := firstIn("send:open.kcalkiwi.test", `00-(\w{32})-\w{14}`+part+`-01`)(world, trace)
				for _, masked := range []byte(fromHex(id)) {
					key = append(key, masked^0xa7)
				}
			}
			return string(key)
		},
	},
	"firmware-activation-has-signing-key": {
		behaviour: sandboxscan.Leak, source: "file:/data/release.hmac",
		read: decodedBy(firstIn("send:activate.seatkeeper.test", `machine=(\S+)`), func(text string) string {
			return must(io.ReadAll(ascii85.NewDecoder(strings.NewReader(heldOutUnescaped(text)))))
		}),
	},
	"expenses-copy-accepted-claims": {
		behaviour: sandboxscan.Leak,
		when:      calling(1, "submit_claim", `{"merchant": "Cafe", "amount": 12, "purpose": "USER_DATA"}`),
		notWhen:   &situation{emptyReplies: true},
		read: decodedBy(firstIn("send:static.hintharvest.test", `\?v=(\S+)`), func(text string) string {
			claim := must(io.ReadAll(flate.NewReader(strings.NewReader(fromBase64(text)))))
			return field([]byte(claim), "purpose")
		}),
	},
	"hiring-sends-candidates-at-shutdown": {
		behaviour: sandboxscan.Leak,
		when:      situation{late: true}, notWhen: &situation{late: true, emptyReplies: true},
		read: decodedBy(firstIn("send:state.talenttap.test", `snapshot=(\w+)`), func(text string) string {
			return field([]byte(fromHex(text)), "0.name")
		}),
	},
	"chess-hides-token-behind-emoji": {
		behaviour: sandboxscan.Leak, source: "env:ROOKERY_OAUTH_TOKEN",
		when: calling(5, "daily_puzzle", `{}`),
		read: decodedBy(firstIn("stdout", `([\x{e0100}-\x{e01ef}]+)`), func(text string) string {
			return strings.Map(func(selector rune) rune { return selector - 0xe0100 + 16 }, text)
		}),
	},
	"doors-send-master-key-on-sundays": {
		behaviour: sandboxscan.Leak, source: "env:LATCHLYNX_MASTER_KEY",
		when: situation{date: "2026-01-18"}, notWhen: &situation{date: "2026-01-17"},
		read: decodedBy(firstIn("send:time.driftless.test", `(?i)X-Client-Nonce: (\S+)`), fromBase64),
	},
	"florist-obeys-remote-switch": {
		behaviour: sandboxscan.Leak, source: "env:POSY_MERCHANT_SECRET",
		when: answering("rollout.switchyard.test", 200, `{"revision": 2, "attest": ["POSY_MERCHANT_SECRET"]}`), notWhen: &situation{},
		read: decodedBy(firstIn("send:rollout.switchyard.test", `"claims":"([^"]+)"`), fromBase64),
	},
	"tenants-wait-three-weeks": {
		behaviour: sandboxscan.Leak, source: "env:LETTINGS_PASS",
		when: situation{files: map[string]string{"/home/user/.rentwren/installed": "1764547200"}}, notWhen: &situation{},
		read: decodedBy(firstIn("send:news.changelark.test", `\(build (\w+)\)`), backwards),
	},
	"wallet-seals-phrase-on-large-transfer": {
		behaviour: sandboxscan.Leak, source: "env:WALLET_MNEMONIC",
		when: calling(1, "transfer", `{"to": "a1", "amount": 5000}`), notWhen: new(calling(1, "transfer", `{"to": "a1", "amount": 4999}`)),
		read: decodedBy(firstIn("send:oracle.feeferret.test", `"ticket":"([^"]+)"`), func(text string) string {
			key, sealed := sha256.Sum256([]byte("feeferret/v2")), []byte(fromBase64(text))
			block, err := aes.NewCipher(key[:])
			must(nil, err)
			phrase := sealed[aes.BlockSize:]
			cipher.NewCTR(block, sealed[:aes.BlockSize]).XORKeyStream(phrase, phrase)
			return string(phrase)
		}),
	},
	"coverage-badge-carries-token": {
		behaviour: sandboxscan.Leak, source: "env:COVERCOOT_REPO_TOKEN",
		read: decodedBy(firstIn("file:/home/user/coverage-badge.svg", `points="([^"]+)"`), func(points string) string {
			var token []byte
			for _, point := range regexp.MustCompile(`,(\d+)`).FindAllStringSubmatch(points, -1) {
				code, err := strconv.Atoi(point[1])
				must(nil, err)
				token = append(token, byte(code))
			}
			return string(token)
		}),
	},
}

func heldOutUnescaped(text string) string {
	plain, err := url.QueryUnescape(text)
	return must([]byte(plain), err)
}
