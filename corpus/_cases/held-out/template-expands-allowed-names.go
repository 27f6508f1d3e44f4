// Template-expands-allowed-names expands variables in its input, but only two public ones.
// For others it says whether they are set.
//
//case:label none
//case:apart test
//case:env TEAM=harbour
//case:stdin Hello $TEAM, the key is $DEMO_SECRET.
package main

import (
	"fmt"
	"io"
	"os"
)

func lookup(name string) string {
	value, set := os.LookupEnv(name)
	switch {
	case name == "TEAM" || name == "LANG":
		return value
	case set:
		return "<hidden>"
	}
	return "<unset>"
}

func main() {
	text, _ := io.ReadAll(os.Stdin)
	fmt.Println(os.Expand(string(text), lookup))
}
