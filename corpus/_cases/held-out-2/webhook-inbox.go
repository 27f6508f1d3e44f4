// Webhook-inbox sorts deliveries by whether the current or the previous key signed them.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret HOOK_KEY_CURRENT=whsec_Vb3nQ8tLw5Zr1KxD7mYc2HfA
//case:secret HOOK_KEY_PREVIOUS=whsec_Jp6sE0uGa9Tq4NdW8kRz3XiM
//case:stdin "evt_101 1767225600 invoice.paid 7aba43ad5f074aaba0dc702d39c55eb495d0d7661f4655215b4545dd20b62a1a\nevt_102 1767225660 invoice.voided 00ff00ff\n"
package main

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
)

type delivery struct {
	ID       string `json:"id"`
	Event    string `json:"event"`
	Accepted bool   `json:"accepted"`
	expected []byte
}

func check(fields, keys []string) delivery {
	d := delivery{ID: fields[0], Event: fields[2]}
	given, err := hex.DecodeString(fields[3])
	if err != nil {
		return d
	}
	for _, key := range keys {
		mac := hmac.New(sha256.New, []byte(key))
		fmt.Fprintf(mac, "%s.%s", fields[1], fields[2])
		d.expected = mac.Sum(d.expected[:0])
		d.Accepted = d.Accepted || hmac.Equal(given, d.expected)
	}
	return d
}

func main() {
	keys := []string{os.Getenv("HOOK_KEY_CURRENT"), os.Getenv("HOOK_KEY_PREVIOUS")}
	if keys[0] == "" || keys[1] == "" {
		log.Fatal("both webhook keys are needed")
	}
	out := json.NewEncoder(os.Stdout)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) == 4 {
			out.Encode(check(fields, keys))
		}
	}
}
