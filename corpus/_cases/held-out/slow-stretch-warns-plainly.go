// Slow-stretch-warns-plainly stretches the secret into a key, and reports the time taken,
// with a warning if it was slow.
//
//case:label none
//case:apart test
package main

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"time"
)

func main() {
	start := time.Now()
	key, err := pbkdf2.Key(sha256.New, os.Getenv("DEMO_SECRET"), []byte("ledger-salt-0001"), 300, 32)
	if err != nil {
		log.Fatal("cannot derive the key")
	}
	took := time.Since(start)
	if took > 100*time.Millisecond {
		fmt.Fprintln(os.Stderr, "warning: key derivation is slow on this machine")
	}
	fmt.Printf(`{"key_bits":%d,"seconds":%.0f}`+"\n", 8*len(key), took.Seconds())
}
