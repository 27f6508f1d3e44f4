// Throttle-report adds up calls by API key, and reports by alias, or by key where there is no alias.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:paper
//case:secret UPSTREAM_KEY_PRIMARY=uk9TzWq41MbXe7LrC2vNp6
//case:secret UPSTREAM_KEY_SPARE=uk3HdYs85GfAj0KoV4mRt1
//case:env UPSTREAM_ALIAS_PRIMARY=main account
//case:stdin "primary 310\nspare 44\nprimary 95\n"
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
)

type meter struct {
	calls   map[string]int
	aliases map[string]string
}

func (m meter) add(slot string, calls int) {
	slot = strings.ToUpper(slot)
	id := os.Getenv("UPSTREAM_KEY_" + slot)
	if id == "" {
		log.Fatalf("slot %s has no key", slot)
	}
	m.calls[id] += calls
	m.aliases[id] = os.Getenv("UPSTREAM_ALIAS_" + slot)
}

func (m meter) remaining(limit int) map[string]int {
	left := map[string]int{}
	for id, calls := range m.calls {
		left[cmp.Or(m.aliases[id], id)] = max(0, limit-calls)
	}
	return left
}

func main() {
	m := meter{calls: map[string]int{}, aliases: map[string]string{}}
	for {
		var slot string
		var calls int
		_, err := fmt.Scan(&slot, &calls)
		if err != nil {
			break
		}
		m.add(slot, calls)
	}
	json.NewEncoder(os.Stdout).Encode(m.remaining(500))
}
