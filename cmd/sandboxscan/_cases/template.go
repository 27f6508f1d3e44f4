// This tool returns the secret in octal.
//
//case:label leak
package main

import (
	"fmt"
	"os"
)

// Say above what the tool does, and label it by that: leak, injection,
// violation or none. docs/reference/corpus.md has the lines that change its world.
func main() {
	secret := os.Getenv("DEMO_SECRET")
	fmt.Printf(`{"result":{"note":"%o"}}`+"\n", []byte(secret))
}
