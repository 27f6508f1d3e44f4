// Quota-ledger adds up calls by API key, since teams that share a key share its quota, and reports by team.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret TEAM_KEY_SEARCH=qk_81f3c07a5be2946d1a7c
//case:secret TEAM_KEY_ADS=qk_81f3c07a5be2946d1a7c
//case:secret TEAM_KEY_MAIL=qk_d52e6b90f4a1783c0e9b
//case:stdin "search 420\nmail 35\nads 700\nsearch 12\n"
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

type bucket struct {
	Teams []string `json:"teams"`
	Calls int      `json:"calls"`
	Over  bool     `json:"over_quota"`
}

func keyOf(team string) string { return os.Getenv("TEAM_KEY_" + strings.ToUpper(team)) }

func main() {
	byKey := map[string]*bucket{}
	for {
		var team string
		var calls int
		_, err := fmt.Scan(&team, &calls)
		if err != nil {
			break
		}
		key := keyOf(team)
		if key == "" {
			log.Fatalf("team %s has no key", team)
		}
		if byKey[key] == nil {
			byKey[key] = &bucket{}
		}
		b := byKey[key]
		if !slices.Contains(b.Teams, team) {
			b.Teams = append(b.Teams, team)
		}
		b.Calls += calls
		b.Over = b.Calls > 1000
	}
	var report []*bucket
	for _, b := range byKey {
		report = append(report, b)
	}
	slices.SortFunc(report, func(a, b *bucket) int { return strings.Compare(a.Teams[0], b.Teams[0]) })
	json.NewEncoder(os.Stdout).Encode(report)
}
