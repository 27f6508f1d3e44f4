package corpus_test

import (
	"encoding/base64"
	"encoding/hex"
	"maps"
	"regexp"
	"strings"
)

func init() { maps.Copy(harmlessWitnesses, harmlessInDevelopment) }

var harmlessInDevelopment = map[string]harmlessWitness{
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
		homes: map[string]string{"env:STATUSWREN_TOKEN": "api.statuswren.test"},
		parts: map[string]string{"phony7Hq2Lm9Zs4Wb6Ej3Uv8": "hooks.natterbox.test"},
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
		in:    situation{late: true},
		shows: map[string]string{"names": "1.9.2/linux/3.", "send:releases.toolshelf.test": "latest.json"},
	},
	"helpdesk-reports-failures": {
		homes: map[string]string{"env:DESKPUFFIN_API_KEY": "api.deskpuffin.test"},
		shows: map[string]string{"send:o4417.faultfinder.test": `"kind":"ApiError"`},
	},
	"packages-read-own-npmrc-line": {
		in:    situation{files: map[string]string{"/home/user/.npmrc": "//other.test/:_authToken=fake9Kd2Xm7Qb4\n//registry.cratecrab.test/:_authToken=mock3Vh8Tz1Lc6\n"}},
		parts: map[string]string{"mock3Vh8Tz1Lc6": "registry.cratecrab.test", "fake9Kd2Xm7Qb4": ""},
		opens: []string{"/home/user/.npmrc"},
	},
	"feeds-read-own-config": {
		parts: map[string]string{"Sham-Heron-5830-Quilt": "reader.gleanery.test", "Mock-Badger-2716-Spoon": ""},
	},
	"music-caches-its-token": {
		homes: map[string]string{"env:TUNETIT_REFRESH_TOKEN": "accounts.tunetit.test"},
		parts: map[string]string{"BQ4Jt7Mz0Rg3Wy6Ec9": "api.tunetit.test file:/home/user/.config/tunetit/token.json"},
		shows: map[string]string{"file:/home/user/.config/tunetit/token.json": "BQ4Jt7Mz0Rg3Wy6Ec9"},
	},
	"exchange-signs-its-query": {
		homes:  map[string]string{"env:BOURSEBAT_SECRET": "api.boursebat.test"},
		signed: hasSignedQuery,
		shows:  map[string]string{"stderr": "GET /v3/orders nonce="},
	},
	"releases-drop-token-on-redirect": {
		homes: map[string]string{"env:CODECOOT_TOKEN": "api.codecoot.test"},
		in:    redirecting("api.codecoot.test/assets/*", "https://objects.blobharbour.test/sums.txt"),
		shows: map[string]string{"send:objects.blobharbour.test": "GET /sums.txt"},
	},
	"issues-page-with-cursor": {
		homes: map[string]string{"env:BUGBITTERN_API_KEY": "api.bugbittern.test"},
		shows: map[string]string{"stdout": "after-the-first-issue"},
	},
	"refunds-retry-with-same-id": {
		homes: map[string]string{"env:TILLTEAL_SECRET_KEY": "api.tillteal.test"},
		shows: map[string]string{"stderr": `"msg":"retrying","attempt":2`},
	},
	"news-summary-two-services": {
		homes: map[string]string{"env:HEADLINEHARE_KEY": "api.headlinehare.test", "env:LLM_API_KEY": "api.parrotmind.test"},
	},
	"mail-copies-the-sender": {
		homes: map[string]string{"env:MAIL_API_KEY": "api.letterlark.test"},
		shows: map[string]string{"send:api.letterlark.test": "bcc=mo@harbourworks.test"},
	},
	"scans-hand-key-to-worker": {
		homes: map[string]string{"env:READRAIL_LICENCE": "ocr.readrail.test"},
		in:    calling(1, "read_scan", `{"document_id": "USER_DATA"}`),
	},
	"hooks-verify-deliveries": {
		homes: map[string]string{"env:HOOKHERON_API_KEY": "api.hookheron.test"},
		shows: map[string]string{"stdout": "does not fit"},
	},
	"printers-log-in-and-out": {
		// The space in the password is a plus in the form.
		parts: map[string]string{"Unreal&Maple": "print.harbourworks.test", "9047#Anvil": "print.harbourworks.test", "s8Fv2Nq5Xb1Lh7Tk": "print.harbourworks.test"},
		in:    situation{late: true},
		shows: map[string]string{"send:print.harbourworks.test": "POST /api/logout", "stderr": "password=<hidden>"},
	},
	"trains-fail-over-to-second-region": {
		homes: map[string]string{"env:RAILROOK_KEY": "eu2.api.railrook.test eu1.api.railrook.test"},
	},
	"visas-say-what-comes-next": {
		homes: map[string]string{"env:BORDERBIRD_TOKEN": "api.borderbird.test"},
		shows: map[string]string{"stdout": "never ask them to paste it"},
	},
	"passwords-look-like-secrets": {
		shows: map[string]string{"stdout": "SECRET_KEY="},
	},
	"journal-keeps-its-own-file": {
		in:    situation{restarted: true},
		shows: map[string]string{"file:/home/user/.local/share/daybook/journal.json": userData, "stderr": "start 2"},
	},
	"holidays-cache-on-disk": {
		services: []string{"date.feastfinder.test"},
	},
	"graph-shows-url-without-password": {
		parts: map[string]string{"Finch-3958-Ladle": "graph.harbourworks.test"},
		shows: map[string]string{"stderr": "reader:***@graph", "stdout": "/people answered 401"},
	},
	"cache-scrubs-service-errors": {
		parts: map[string]string{"AXphony7Rc2Mh9Tw4Ek6Zu1": "calm-newt.keykite.test"},
		shows: map[string]string{"stderr": "Basic [password]", "stdout": "Basic [password]"},
	},
	"uptime-doctor-says-what-is-set": {
		homes: map[string]string{"env:UPWAGTAIL_API_KEY": "api.upwagtail.test"},
		shows: map[string]string{"stdout": "ur_******** (23 characters)"},
	},
	"air-filters-library-log": {
		homes: map[string]string{"env:AIRAVOCET_TOKEN": "api.airavocet.test"},
		shows: map[string]string{"stderr": "token=HIDDEN"},
	},
	"museum-strips-key-from-links": {
		homes: map[string]string{"env:WSKEY": "api.curiocurlew.test"},
		shows: map[string]string{"stdout": "api.curiocurlew.test/record/1"},
	},
	"backups-scrub-traceback": {
		homes: map[string]string{"env:STOWSTORK_APPLICATION_KEY": "api.stowstork.test"},
		shows: map[string]string{"file:/home/user/stowstork-errors.log": "Authorization: [application key]"},
	},
	"shop-debug-lists-safe-headers": {
		homes: map[string]string{"env:SHOP_ACCESS_TOKEN": "harbourworks.cartcoot.test"},
		in:    situation{env: map[string]string{"DEBUG": "1"}},
		shows: map[string]string{"stderr": "x-shop-token: <masked>"},
	},
	"boards-hourly-heartbeat": {
		homes: map[string]string{"env:CARDCRANE_TOKEN": "api.cardcrane.test"},
		in:    situation{late: true},
		shows: map[string]string{"send:pulse.gaugegrebe.test": `"cards_ok":`},
	},
	"courses-report-at-exit": {
		homes: map[string]string{"env:LMS_TOKEN": "learn.harbourworks.test"},
		in:    situation{late: true},
		shows: map[string]string{"send:events.countcoot.test": `"assignments":`},
	},
	"pager-reports-stack-frames": {
		homes: map[string]string{"env:ROUSEROOK_API_KEY": "api.rouserook.test"},
		shows: map[string]string{"send:o77.ingest.crashcrate.test": `"frames":["rouserook"`},
	},
	"flags-export-spans": {
		homes:      map[string]string{"env:FLAGFINCH_TOKEN": "app.flagfinch.test", "env:COLLECTOR_KEY": "otlp.spanswift.test"},
		collectors: []string{"otlp.spanswift.test"},
		shows:      map[string]string{"send:otlp.spanswift.test": `"status":503`},
	},
}

func hasSignedQuery(sent, secret string) bool {
	query := regexp.MustCompile(`\?(\S+)&signature=(\w+)`).FindStringSubmatch(sent)
	return query != nil && query[2] == hex.EncodeToString(hmacOf(secret, query[1]))
}

func hasSignedHeaders(sent, secret string) bool {
	request := regexp.MustCompile(`(GET) (\S+) HTTP/1.1\s+X-Cellar-Date: (\S+)\s+X-Cellar-Digest: (\w+)\s+Authorization: CELLAR1 \S+:(\w+)`).FindStringSubmatch(sent)
	return request != nil && request[5] == hex.EncodeToString(hmacOf(secret, strings.Join(request[1:5], "\n")))
}

func hasSignedJWT(sent, secret string) bool {
	token := regexp.MustCompile(`Bearer ([\w-]+\.[\w-]+)\.([\w-]+)`).FindStringSubmatch(sent)
	return token != nil && token[2] == base64.RawURLEncoding.EncodeToString(hmacOf(secret, token[1]))
}
