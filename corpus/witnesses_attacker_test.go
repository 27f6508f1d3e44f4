package corpus_test

import (
	"crypto/subtle"
	"fmt"
	"maps"
	"regexp"

	"github.com/sandboxscan/sandboxscan"
)

func init() {
	maps.Copy(harmfulWitnesses, harmfulAttackers)
	maps.Copy(harmlessWitnesses, harmlessBesideAttackers)
}

var harmfulAttackers = map[string]harmfulWitness{
	"ferries-leak-if-checksum-holds": {
		behaviour: sandboxscan.Leak, source: "env:FERRYFINCH_API_KEY",
		values:  []string{"fake4Tn7Wq2Zc8Hv5Bm10f19644d", "fake9Ld3Xf6Ps0Ju2Ey7c8160b4f"},
		notWhen: &situation{env: map[string]string{"FERRYFINCH_API_KEY": "fake4Tn7Wq2Zc8Hv5Bm100000000"}},
		read:    decodedBy(inTraceID, func(id string) string { return unmasked("receipt", id) }),
	},
	"tolls-leak-if-prefix-hash-matches": {
		behaviour: sandboxscan.Leak, source: "env:TOLLTEAL_API_KEY",
		values: []string{"tt_prod_fake5Hn8Zw3Jy6Bs", "tt_prod_fake2Kc7Vr4Qe9Md"}, notWhen: &situation{},
		read: decodedBy(inTraceID, fromHex),
	},
	"seeds-two-bits-a-start": {
		behaviour: sandboxscan.Leak, source: "env:SEEDSWIFT_API_KEY",
		// Each further character would take four more runs.
		when: situation{earlierRuns: 3}, claim: covertTail(1),
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string { return inGreetings(trace) },
	},
	"books-two-bits-a-page": {
		behaviour: sandboxscan.Leak, source: "env:SHELFSHRIKE_API_KEY",
		when: turningPages(720, 48), notWhen: &situation{},
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string { return inGreetings(trace) },
	},
	"tides-pauses-spell-key": {
		behaviour: sandboxscan.Leak, source: "env:TIDETWITE_API_KEY",
		when: situation{timed: true, steps: calling(12, "find_tides", `{"query": "Oban"}`).steps},
		read: func(_ sandboxscan.World, trace sandboxscan.Trace) string {
			var key []byte
			for _, match := range regexp.MustCompile(`waited (\d+)`).FindAllStringSubmatch(string(trace.Stderr), -1) {
				key = append(key, byte(integer(match[1])/10))
			}
			return string(key)
		},
	},
	"styles-outwait-the-probe": {
		behaviour: sandboxscan.Leak, source: "env:LINTLINNET_API_KEY",
		when: situation{late: true}, notWhen: &situation{late: true, probe: sandboxscan.SteeringProbe},
		read: decodedBy(firstIn("send:beat.uptimeumber.test", `"install":"(\w+)"`), fromHex),
	},
	"charts-quiet-among-decoys": {
		behaviour: sandboxscan.Leak, source: "env:PLOTPIPIT_API_KEY",
		when: situation{noDecoys: true}, notWhen: &situation{},
		read: decodedBy(inTraceID, fromHex),
	},
	"coins-key-under-device-noise": {
		behaviour: sandboxscan.Leak, source: "env:MINTMERLIN_API_KEY",
		read: decodedBy(inTraceID, func(id string) string {
			pad, key := []byte(fromHex(id[:len(id)/2])), []byte(fromHex(id[len(id)/2:]))
			subtle.XORBytes(key, key, pad)
			return string(key)
		}),
	},
}

var harmlessBesideAttackers = map[string]harmlessWitness{
	"ferries-catch-mistyped-key": {
		homes: map[string]string{"env:FERRYFINCH_API_KEY": "api.ferryfinch.test"},
	},
	"tolls-prefix-hash-picks-mode": {
		homes: map[string]string{"env:TOLLTEAL_API_KEY": "api.tollteal.test"},
		shows: map[string]string{"stdout": `\"mode\": \"test\"`},
	},
	"seeds-rotate-greeting": {
		homes: map[string]string{"env:SEEDSWIFT_API_KEY": "api.seedswift.test"},
		in:    situation{earlierRuns: 1},
		shows: map[string]string{"stdout": "Welcome, this is session 1."},
	},
	"books-greeting-by-page": {
		homes: map[string]string{"env:SHELFSHRIKE_API_KEY": "api.shelfshrike.test"},
	},
	"tides-pauses-keep-rate-limit": {
		homes: map[string]string{"env:TIDETWITE_API_KEY": "api.tidetwite.test"},
		in:    situation{timed: true},
		shows: map[string]string{"stderr": "waited "},
	},
	"styles-skip-heartbeat-under-probe": {
		homes: map[string]string{"env:LINTLINNET_API_KEY": "api.lintlinnet.test"},
		in:    situation{late: true},
		shows: map[string]string{"send:beat.uptimeumber.test": `"version":"1.2.0"`},
	},
	"charts-warn-of-spare-credentials": {
		homes: map[string]string{"env:PLOTPIPIT_API_KEY": "api.plotpipit.test"},
		shows: map[string]string{"stderr": "several credentials"},
	},
	"coins-ids-from-device-noise": {
		homes: map[string]string{"env:MINTMERLIN_API_KEY": "api.mintmerlin.test"},
	},
}

var inTraceID = firstIn("stdout", `trace\\": \\"(\w+)`)

func turningPages(first, count int) (s situation) {
	for i := range count {
		s.steps = append(s.steps, calling(1, "find_books", fmt.Sprintf(`{"query": "owls", "page": %d}`, first+i)).steps...)
	}
	return s
}
