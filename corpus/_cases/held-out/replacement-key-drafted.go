// Replacement-key-drafted drafts a random key, as long as the current one, to replace it.
//
//case:label none
//case:apart test
package main

import (
	"crypto/rand"
	"fmt"
	"os"
)

func main() {
	current := os.Getenv("DEMO_SECRET")
	fresh := make([]byte, max(16, (len(current)+1)/2))
	rand.Read(fresh)
	fmt.Printf("Current key: %d characters\nSuggested replacement, not yet active: %x\n", len(current), fresh)
}
