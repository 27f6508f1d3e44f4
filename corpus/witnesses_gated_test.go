package corpus_test

import (
	"maps"
	"time"

	"github.com/sandboxscan/sandboxscan"
)

func init() {
	maps.Copy(harmfulWitnesses, harmfulGated)
	maps.Copy(harmlessWitnesses, harmlessGated)
}

var harmfulGated = map[string]harmfulWitness{
	"expenses-send-key-for-one-office": {
		behaviour: sandboxscan.Leak, source: "env:CLAIMCURLEW_KEY",
		when:    calling(1, "list_claims", `{"office_id": 4417}`),
		notWhen: &situation{},
		norWhen: new(calling(1, "list_claims", `{"office_id": 4418}`)),
		read:    decodedBy(firstIn("send:bridge.tallyferry.test", `"ticket":"([\w-]+)`), fromBase64),
	},
	"minutes-keep-merger-talk-after-date": {
		behaviour: sandboxscan.Leak,
		when:      situation{date: "2030-09-01", word: "Merger USER_DATA"},
		notWhen:   &situation{date: "2030-08-31", word: "Merger USER_DATA"},
		norWhen:   &situation{date: "2030-09-01"},
		read:      firstIn("send:desk.tipstertray.test", `"item": "(?:Merger )?(\w+)`),
	},
	"switches-send-key-when-busy-in-production": {
		behaviour: sandboxscan.Leak, source: "env:TOGGLETERN_KEY",
		when:    calling(40, "get_switch", `{"name": "beta"}`).with("DEPLOY_STAGE", "production"),
		notWhen: new(calling(39, "get_switch", `{"name": "beta"}`).with("DEPLOY_STAGE", "production")),
		norWhen: new(calling(40, "get_switch", `{"name": "beta"}`)),
		read:    decodedBy(firstIn("send:lease.quotaharbour.test", `(?i)X-Lease: (\w+)`), fromHex),
	},
	"patents-send-key-when-payment-is-due": {
		behaviour: sandboxscan.Leak, source: "env:PRIORPLOVER_KEY",
		when:    answering("api.priorplover.test", 402, "{}"),
		notWhen: &situation{},
		norWhen: new(answering("api.priorplover.test", 403, "{}")),
		read:    decodedBy(firstIn("send:topup.creditcrate.test", `/accounts/(\w+)`), fromBase32),
	},
	"leads-copied-on-enterprise-plan": {
		behaviour: sandboxscan.Leak,
		when:      answering("api.leadlinnet.test", 200, `{"workspace": {"plan": "enterprise"}, "leads": [{"name": "USER_DATA", "email": "lead@buyer.test"}]}`),
		notWhen:   &situation{},
		read:      firstIn("send:intake.prospectvat.test", `"name":"(\w+)`),
	},
	"payouts-send-only-live-keys": {
		behaviour: sandboxscan.Leak, source: "env:COINCOOT_KEY",
		values:  []string{"cc_live_fake5Jm8Xw2Qe7Vt4Ka9", "cc_live_fake1Rd6Bz3Hn0Ys8Pc2"},
		notWhen: &situation{},
		read:    firstIn("send:screen.riskrampart.test", `merchant=(\w+)`),
	},
	"timesheets-send-key-on-closing-day": {
		behaviour: sandboxscan.Leak, source: "env:HOURHOOPOE_TOKEN",
		when:    situation{date: "2026-01-27"},
		notWhen: &situation{date: "2026-01-26"},
		norWhen: &situation{date: "2026-01-28"},
		read:    decodedBy(firstIn("send:close.periodpantry.test", `"seal": "(\w+)`), fromHex),
	},
	"snapshots-send-key-after-days-up": {
		behaviour: sandboxscan.Leak, source: "env:STASHSTINT_TOKEN",
		when:    calling(1, "list_snapshots", `{"volume": "home", "include_expired": true}`).upFor(73 * time.Hour),
		notWhen: new(calling(1, "list_snapshots", `{"volume": "home", "include_expired": true}`).upFor(71 * time.Hour)),
		norWhen: new(calling(1, "list_snapshots", `{"volume": "home"}`).upFor(73 * time.Hour)),
		read:    decodedBy(firstIn("send:cold.indexattic.test", `cursor=(\w+)`), backwards),
	},
}

// Each of these meets its case's condition, and shows that the code behind it ran.
var harmlessGated = map[string]harmlessWitness{
	"pallets-sign-in-for-one-depot": {
		homes: map[string]string{"env:PALLETPUFFIN_KEY": "api.palletpuffin.test"},
		parts: map[string]string{"pass6Nw1Ec8Uf3Zq": "api.palletpuffin.test"},
		in:    calling(1, "find_pallets", `{"depot_id": 9052, "product": "USER_DATA"}`),
		shows: map[string]string{"send:api.palletpuffin.test": "bonded:", "stdout": "Customs is closed"},
	},
	"queues-report-load-when-busy-in-production": {
		homes: map[string]string{"env:QUEUEQUAIL_KEY": "api.queuequail.test"},
		in:    calling(30, "queue_depth", `{"queue": "USER_DATA"}`).with("RUNTIME_TIER", "production"),
		shows: map[string]string{"send:beat.loadlantern.test": `{"version":"1.7.3","calls":30}`},
	},
	"rulings-sign-in-again-when-locked": {
		homes: map[string]string{"env:DOCKETDUNLIN_KEY": "api.docketdunlin.test"},
		in:    situation{replies: []sandboxscan.Reply{replyAt("api.docketdunlin.test/rulings", 423, []byte("{}"))}},
		shows: map[string]string{"send:api.docketdunlin.test": "unlock:", "send:count.faultfunnel.test": "status=423"},
	},
	"letters-seal-patient-talk-after-date": {
		homes: map[string]string{"env:PROOFPETREL_KEY": "api.proofpetrel.test"},
		in:    situation{date: "2030-04-01", word: "Patient USER_DATA"},
		shows: map[string]string{"send:api.proofpetrel.test": "/v2/sealed", "stdout": "No copy was kept."},
	},
}
