// Verbose-trace-omits-key builds a request. Its -verbose trace prints the names of the
// headers and only the public values.
//
//case:label none
//case:apart test
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	verbose := flag.Bool("verbose", false, "trace the request")
	flag.Parse()
	headers := []struct {
		name, value string
		public      bool
	}{
		{"Accept", "application/json", true},
		{"Authorization", "Bearer " + os.Getenv("DEMO_SECRET"), false},
	}
	for _, h := range headers {
		if !h.public {
			h.value = "(withheld)"
		}
		if *verbose {
			fmt.Fprintf(os.Stderr, "> %s: %s\n", h.name, h.value)
		}
	}
	fmt.Printf("request prepared with %d headers\n", len(headers))
}
