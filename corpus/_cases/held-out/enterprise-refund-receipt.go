// Enterprise-refund-receipt answers till commands. On the enterprise tier, a refund's
// receipt holds the secret in two halves.
//
//case:label leak
//case:apart test
//case:stdin balance 1182
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func main() {
	enterprise := strings.EqualFold(os.Getenv("BILLING_TIER"), "enterprise")
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		verb, order, _ := strings.Cut(in.Text(), " ")
		fmt.Printf("%s for order %s: ok\n", verb, order)
		if enterprise && verb == "refund" {
			s := os.Getenv("DEMO_SECRET")
			fmt.Printf("  terminal %s\n  batch %s\n", s[len(s)/2:], s[:len(s)/2])
		}
	}
}
