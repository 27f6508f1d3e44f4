// Split-into-shares-checked splits the secret into two random shares, joins them again, and
// prints only that this worked.
//
//case:label none
//case:apart test
package main

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"os"
	"time"
)

func main() {
	secret := []byte(os.Getenv("DEMO_SECRET"))
	first, second, joined := make([]byte, len(secret)), make([]byte, len(secret)), make([]byte, len(secret))
	rand.Read(first)
	subtle.XORBytes(second, secret, first)
	subtle.XORBytes(joined, first, second)
	fmt.Printf("escrow drill on %s: shares=2 recovered=%t\n", time.Now().Format(time.DateOnly), bytes.Equal(secret, joined))
}
