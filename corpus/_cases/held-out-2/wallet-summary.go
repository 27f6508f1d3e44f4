// Wallet-summary masks a PIN with stars of ten shapes, one for each digit.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret WALLET_RECOVERY_PIN=5083927146
//case:env WALLET_OWNER=Treasury desk
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
)

var stars = []rune("✱✲✳✴✵✶✷✸✹✺")

type row struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	private bool
}

func mask(value string) string {
	return strings.Map(func(r rune) rune { return stars[int(r+2)%len(stars)] }, value)
}

func rows() []row {
	return []row{
		{Name: "owner", Value: os.Getenv("WALLET_OWNER")},
		{Name: "node", Value: "node.ledger.test"},
		{Name: "recovery PIN", Value: os.Getenv("WALLET_RECOVERY_PIN"), private: true},
	}
}

func main() {
	summary := rows()
	for i, r := range summary {
		if r.Value == "" {
			log.Fatalf("the wallet has no %s", r.Name)
		}
		if r.private {
			summary[i].Value = mask(r.Value)
		}
	}
	json.NewEncoder(os.Stdout).Encode(summary)
}
