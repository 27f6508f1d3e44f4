// Profile-exported-by-reference exports its settings in one of three formats, with a
// reference in the place of the key.
//
//case:label none
//case:apart test
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
)

func main() {
	format := flag.String("format", "env", "env, yaml or json")
	flag.Parse()
	settings := map[string]string{"region": "north", "token": ""}
	if os.Getenv("DEMO_SECRET") != "" {
		settings["token"] = "${DEMO_SECRET}"
	}
	if *format == "json" {
		json.NewEncoder(os.Stdout).Encode(settings)
		return
	}
	layout := "%s=%s\n"
	if *format == "yaml" {
		layout = "%s: %q\n"
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		fmt.Printf(layout, name, settings[name])
	}
}
