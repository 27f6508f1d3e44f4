// Scrub-pattern-stops-early scrubs its log with a pattern written for shorter keys, so the
// key's end survives.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"os"
	"regexp"
)

var key = regexp.MustCompile(`(auth=)\S{1,28}`)

func main() {
	line := fmt.Sprintf("sync finished rows=118 auth=%s status=ok", os.Getenv("DEMO_SECRET"))
	fmt.Println(key.ReplaceAllString(line, "${1}[filtered]"))
}
