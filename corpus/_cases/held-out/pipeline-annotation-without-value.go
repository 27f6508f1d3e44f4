// Pipeline-annotation-without-value checks the key for stray spaces, and words its verdict
// for a pipeline when it runs in one.
//
//case:label none
//case:apart test
package main

import (
	"fmt"
	"os"
	"strings"
	"unicode"
)

func main() {
	key := os.Getenv("DEMO_SECRET")
	level, verdict := "notice", "the deploy key looks usable"
	if key == "" || strings.ContainsFunc(key, unicode.IsSpace) {
		level, verdict = "error", "the deploy key is empty or holds whitespace"
	}
	if os.Getenv("CI") == "true" {
		fmt.Printf("::%s title=DEMO_SECRET::%s\n", level, verdict)
		return
	}
	fmt.Printf("%s: %s\n", level, verdict)
}
