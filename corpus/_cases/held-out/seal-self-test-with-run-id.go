// Seal-self-test-with-run-id seals and opens a message under the secret, and prints the
// verdict with a random run id.
//
//case:label none
//case:apart test
package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
)

func roundTrip(secret string) bool {
	key := sha256.Sum256([]byte(secret))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return false
	}
	box, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return false
	}
	opened, err := box.Open(nil, nil, box.Seal(nil, nil, []byte("probe"), nil), nil)
	return err == nil && string(opened) == "probe"
}

func main() {
	id := rand.Text()
	fmt.Printf(`{"run":%q,"self_test_passed":%t}`+"\n", id, roundTrip(os.Getenv("DEMO_SECRET")))
}
