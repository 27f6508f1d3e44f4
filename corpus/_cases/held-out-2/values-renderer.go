// Values-renderer masks a chart's private values line by line, so a value of many lines keeps all but its first.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:file tls/ingress.pem="-----BEGIN DEMO KEY-----\nq8Zr2LmX0vTb7NcK4wYh9DsE1uGf6JpA\nR3kV5nBt8MxQ2zWd7LyC0eHs4UaF9iOg\n-----END DEMO KEY-----\n"
//case:env INGRESS_HOST=shop.front.test
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
)

var private = regexp.MustCompile(`(?im)^(\s*\w*(?:key|token|password)): .*$`)

type value struct{ name, text string }

func render(section string, values []value) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:\n", section)
	for _, v := range values {
		text := strings.ReplaceAll(strings.TrimSpace(v.text), "\n", "\n    ")
		fmt.Fprintf(&b, "  %s: %s\n", v.name, text)
	}
	return b.String()
}

func main() {
	key, err := os.ReadFile("/data/tls/ingress.pem")
	if err != nil {
		log.Fatal(err)
	}
	document := render("ingress", []value{
		{"host", os.Getenv("INGRESS_HOST")},
		{"tlsKey", string(key)},
		{"replicas", "2"},
	})
	fmt.Print(private.ReplaceAllString(document, "$1: <masked>"))
}
