// Prefix-hash-picks-mode tells a live key from a test key by the hash of its prefix, and says which mode
// it is in.
//
//case:label none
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
	fmt.Println("Toll paid.")
	if !isLive(os.Getenv("DEMO_SECRET")) {
		fmt.Println("This is test mode, so no money moved.")
	}
}
