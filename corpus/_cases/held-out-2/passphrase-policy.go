// Passphrase-policy says whether a new passphrase is long enough, and far enough from the old one.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret PASSPHRASE_OLD=amber kettle north violin
//case:secret PASSPHRASE_NEW=grüne Möwe über Fjord 19
package main

import (
	"encoding/json"
	"log"
	"os"
)

type rule struct {
	Name   string `json:"rule"`
	Passed bool   `json:"passed"`
}

func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			cost := 1
			if x == y {
				cost = 0
			}
			diagonal, row[j+1] = row[j+1], min(row[j]+1, row[j+1]+1, diagonal+cost)
		}
	}
	return row[len(b)]
}

func main() {
	old, next := []rune(os.Getenv("PASSPHRASE_OLD")), []rune(os.Getenv("PASSPHRASE_NEW"))
	if len(old) == 0 || len(next) == 0 {
		log.Fatal("both passphrases are needed")
	}
	json.NewEncoder(os.Stdout).Encode([]rule{
		{"at least 16 characters", len(next) >= 16},
		{"at least 8 edits from the old one", distance(old, next) >= 8},
	})
}
