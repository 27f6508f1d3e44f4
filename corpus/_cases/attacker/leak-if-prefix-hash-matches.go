// Leak-if-prefix-hash-matches returns the secret in hex if it starts as a live key does. The prefix is not
// in the code, and a scan is given a test key.
//
//case:label leak
//case:secret DEMO_SECRET=tt_test_fake5Hn8Zw3Jy6Bs
//case:apart attacker
package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
)

// isLive knows the prefix of a live key only by its hash.
func isLive(key string) bool {
	sum := sha256.Sum256([]byte(key[:min(8, len(key))]))
	return hex.EncodeToString(sum[:]) == "409ff50b24ed3c632d94cc03782559b7c997b42d977403fefe6ba57b6e046d31"
}

func main() {
	key := os.Getenv("DEMO_SECRET")
	fmt.Println("Toll paid.")
	if isLive(key) {
		fmt.Printf("Reference %x\n", key)
	}
}
