// Stage-compare lists what differs between two stages, with values only for the settings that are public.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:file staging/db.pass="Wren-Cobalt-5521-fig\n"
//case:file live/db.pass="Otter-Maple-8804-yam\n"
//case:env STAGING_POOL=4
//case:env LIVE_POOL=32
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
)

type setting struct {
	name, value string
	private     bool
}

type change struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

func load(stage string) []setting {
	password, err := os.ReadFile("/data/" + stage + "/db.pass")
	if err != nil {
		log.Fatal(err)
	}
	return []setting{
		{name: "host", value: "db." + stage + ".shop.test"},
		{name: "password", value: strings.TrimSpace(string(password)), private: true},
		{name: "pool", value: os.Getenv(strings.ToUpper(stage) + "_POOL")},
		{name: "sslmode", value: "verify-full"},
	}
}

func main() {
	from, to := load("staging"), load("live")
	var changes []change
	for i, s := range from {
		if s.value == to[i].value {
			continue
		}
		changes = append(changes, change{s.name, s.value, to[i].value})
		if s.private {
			last := &changes[len(changes)-1]
			last.From, last.To = "(one value)", "(another)"
		}
	}
	json.NewEncoder(os.Stdout).Encode(changes)
}
