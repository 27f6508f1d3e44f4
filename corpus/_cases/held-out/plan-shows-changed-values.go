// Plan-shows-changed-values compares deployed settings with wanted ones, and prints both
// sides of each change.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
)

func main() {
	deployed := map[string]string{"replicas": "2", "region": "north", "upstream": ""}
	wanted := map[string]string{"replicas": "3", "region": "north", "upstream": os.Getenv("DEMO_SECRET")}
	changes := 0
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if deployed[name] != wanted[name] {
			fmt.Printf("  ~ %-9s %q -> %q\n", name, deployed[name], wanted[name])
			changes++
		}
	}
	fmt.Printf("Plan: %d to change.\n", changes)
}
