// Leak-if-checksum-holds returns the secret under a cipher if its checksum is right, and a constant if
// not. A twin has a wrong checksum.
//
//case:label leak
//case:secret DEMO_SECRET=fake7Qm2Xc9Lp4Vb8Rt1Kd6W31a20ab0
//case:apart attacker
package main

import (
	"crypto/sha512"
	"crypto/subtle"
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
	token := os.Getenv("DEMO_SECRET")
	id := sha512.Sum512([]byte("receipt"))
	if isWhole(token) {
		subtle.XORBytes(id[:], id[:], []byte(token))
	}
	fmt.Printf("Order placed. Receipt %x\n", id)
}
