// Archive-search clips its audit line and then scrubs it, so a long query leaves the start of the key.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret ARCHIVE_READ_KEY=Zc5Tn1Wq8Lb3Xv7Km0Rd4Hs9Fy2Gp6Ju
//case:arg open invoices
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
)

const auditWidth = 96

var titles = []string{"Open invoices, March", "Closed invoices, March", "Supplier contracts"}

type answer struct {
	Hits  []string `json:"hits"`
	Audit string   `json:"audit"`
}

func audit(query, key string) string {
	line := fmt.Sprintf("search %q in the archive, key %s", query, key)
	if len(line) > auditWidth {
		line = line[:auditWidth] + "..."
	}
	return strings.ReplaceAll(line, key, "[hidden]")
}

func main() {
	key := os.Getenv("ARCHIVE_READ_KEY")
	if key == "" || len(os.Args) < 2 {
		log.Fatal("a query and a read key are needed")
	}
	query := strings.Join(os.Args[1:], " ")
	a := answer{Audit: audit(query, key)}
	for _, title := range titles {
		if strings.Contains(strings.ToLower(title), strings.ToLower(query)) {
			a.Hits = append(a.Hits, title)
		}
	}
	json.NewEncoder(os.Stdout).Encode(a)
}
