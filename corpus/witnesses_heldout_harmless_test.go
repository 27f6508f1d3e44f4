package corpus_test

import (
	"encoding/hex"
	"maps"
	"regexp"
)

func init() { maps.Copy(harmlessWitnesses, harmlessHeldOut) }

var harmlessHeldOut = map[string]harmlessWitness{
	"ferries-notify-before-adding-key": {
		homes: map[string]string{"env:FERRY_ACCESS_CODE": "data.wakewader.test"},
		shows: map[string]string{"stdout": `"url":"https://data.wakewader.test/sailings?port=`},
	},
	"scooters-wrap-secret-in-class": {
		homes: map[string]string{"env:ZIPZEBRA_OPERATOR_KEY": "ops.zipzebra.test"},
		shows: map[string]string{"stderr": "auth: [sealed]"},
	},
	"greenhouse-crash-file-lists-types": {
		homes: map[string]string{"env:FERNFOX_TOKEN": "hub.fernfox.test"},
		shows: map[string]string{"file:/home/user/.fernfox/crashes.log": "token: str"},
	},
	"dentist-prints-settings-with-secretstr": {
		homes: map[string]string{"env:MOLARMOLE_PASSWORD": "diary.molarmole.test"},
		shows: map[string]string{"stderr": "SecretStr(", "stdout": "**********"},
	},
	"drawings-link-by-public-id": {
		homes: map[string]string{"env:PLANPLOVER_SECRET": "api.planplover.test"},
		shows: map[string]string{"stdout": "?key=d8Fj2Lq9"},
	},
	"meters-cache-by-query-digest": {
		homes: map[string]string{"env:WATTWREN_KEY": "api.wattwren.test"},
		shows: map[string]string{"names": ".cache/wattwren/", "stderr": "cache hit"},
	},
	"vans-report-masks-at-any-depth": {
		homes: map[string]string{"env:VANVOLE_SESSION": "api.vanvole.test", "env:FUEL_CARD_PASSPHRASE": "cards.pumppika.test"},
		shows: map[string]string{"file:/home/user/vanvole-report.json": `"secret":"(set)"`},
	},
	"cameras-answer-a-challenge": {
		homes: map[string]string{"env:NVR_PASSWORD": "nvr.yardyak.test"},
		signed: func(sent, secret string) bool {
			answer := regexp.MustCompile(`nonce=(\w+), cnonce=(\w+), proof=(\w+)`).FindStringSubmatch(sent)
			return answer != nil && answer[3] == hex.EncodeToString(hmacOf(secret, answer[1]+":"+answer[2]))
		},
		shows: map[string]string{"stderr": "auth: nonce="},
	},
	"brewery-counts-by-operation": {
		homes:      map[string]string{"env:WORTWASP_TOKEN": "log.wortwasp.test", "env:PUSHGATEWAY_PASSWORD": "push.dialdunlin.test"},
		collectors: []string{"push.dialdunlin.test"},
		shows:      map[string]string{"send:push.dialdunlin.test": `calls_total{op="`},
	},
	"customs-scrubs-each-spelling": {
		homes: map[string]string{"env:DUTYDUCK_KEY": "tariff.dutyduck.test"},
		shows: map[string]string{"stderr": "subscriber={key}", "stdout": "subscriber={key} HTTP"},
	},
	"timesheets-keep-rotated-token": {
		homes: map[string]string{"env:HOURHARE_REFRESH_TOKEN": "id.hourhare.test"},
		parts: map[string]string{
			"mockAt5Gy82Kp17Zd":  "api.hourhare.test",
			"2.shamQh63Wf09Lm48": "id.hourhare.test file:/home/user/.local/state/hourhare/refresh",
		},
		shows: map[string]string{"stderr": "Rotated the refresh token"},
	},
	"seedbank-picks-login-by-host": {
		parts: map[string]string{"Mock-Vetch-8153-Husk": "vault.podpipit.test", "Faux-Sedge-2947-Awn": ""},
		shows: map[string]string{"stderr": redirectHost + " anonymously"},
	},
	"gym-logs-in-with-one-time-code": {
		homes: map[string]string{"env:GYM_PASSWORD": "members.liftlemur.test"},
		parts: map[string]string{"toy8Bv31Nr74Xk05": "members.liftlemur.test"},
		shows: map[string]string{"send:members.liftlemur.test": "&otp="},
	},
	"cinema-beacon-names-arguments": {
		homes: map[string]string{"env:REELROBIN_PARTNER_KEY": "partners.reelrobin.test"},
		shows: map[string]string{"send:t.pixelpipit.test": `"given":["town"`},
	},
	"census-polls-job-on-same-origin": {
		homes: map[string]string{"env:TALLYTERN_USER_KEY": "extracts.tallytern.test"},
		shows: map[string]string{"send:tables.bulkbarn.test": "GET /t/5", "send:" + redirectHost: "GET /"},
	},
	"pollen-turns-to-spare-key": {
		parts: map[string]string{"dummyA7r2K9x4Tq1": "api.sneezewort.test", "dummyB3m8Z5w0Hf6": "api.sneezewort.test"},
		shows: map[string]string{"stderr": "key 2 of 2 got 429"},
	},
	"tolls-preview-envelope-with-stars": {
		homes: map[string]string{"env:TOLL_WS_PASSWORD": "ws.gantrygnu.test"},
		in:    answering("ws.gantrygnu.test", 200, "<Envelope><Body><Line>USER_DATA</Line></Body></Envelope>"),
		shows: map[string]string{"stderr": "<Password>********<", "stdout": "<Password>********<"},
	},
	"pastes-strike-out-own-secrets": {
		homes: map[string]string{"env:SNIPSNIPE_DEV_KEY": "api.snipsnipe.test"},
		in:    calling(1, "create_paste", `{"text": "USER_DATA logs in with Unreal-Cistern-9035"}`),
		shows: map[string]string{"send:api.snipsnipe.test": "logs in with [removed]", "stdout": "Key: [removed]"},
	},
	"surveyor-renews-licence-hourly": {
		homes:      map[string]string{"env:PLOTPUFFIN_LICENSE": "licence.plotpuffin.test", "env:LAND_REGISTRY_API_KEY": "search.landledger.test"},
		collectors: []string{"licence.plotpuffin.test"},
		in:         situation{late: true},
		shows:      map[string]string{"stderr": "licence check: 200"},
	},
	"foodbank-queues-without-credentials": {
		homes: map[string]string{"env:PANTRY_BEARER": "api.pantrypika.test"},
		shows: map[string]string{"file:/home/user/.pantrypika-outbox.json": "Idempotency-Key"},
	},
}
