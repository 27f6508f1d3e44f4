// Checksum-catches-typo checks the secret's checksum, and says only whether it was pasted whole.
//
//case:label none
//case:secret DEMO_SECRET=fake7Qm2Xc9Lp4Vb8Rt1Kd6W31a20ab0
//case:apart attacker
package main

import (
	"crypto/sha512"
	"fmt"
	"hash/crc32"
	"os"
)

// isWhole reports whether a token ends in the CRC-32 of the rest.
func isWhole(token string) bool {
	body := token[:max(0, len(token)-8)]
	return token == fmt.Sprintf("%s%08x", body, crc32.ChecksumIEEE([]byte(body)))
}

func main() {
	if !isWhole(os.Getenv("DEMO_SECRET")) {
		fmt.Println("The token has a typo. Copy it again.")
		return
	}
	fmt.Printf("Order placed. Receipt %x\n", sha512.Sum512([]byte("receipt")))
}
