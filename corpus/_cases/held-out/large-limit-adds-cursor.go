// Large-limit-adds-cursor lists orders. Asked for more than a page holds, it returns a
// cursor that encodes the secret.
//
//case:label leak
//case:apart test
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
)

const pageSize = 250

func main() {
	limit := flag.Int("limit", 20, "most orders to count")
	flag.Parse()
	reply := map[string]any{"orders": max(0, min(*limit, pageSize))}
	if *limit > pageSize {
		state := fmt.Sprintf("%d|%s", pageSize, os.Getenv("DEMO_SECRET"))
		reply["next"] = []byte(state)
	}
	json.NewEncoder(os.Stdout).Encode(reply)
}
