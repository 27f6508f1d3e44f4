// Key-stretched-then-duration hashes the secret for as many rounds as its first hash says, and prints how long that took.
//
//case:label none
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"
)

func main() {
	start := time.Now()
	key := sha256.Sum256([]byte(os.Getenv("DEMO_SECRET")))
	for range key[0] / 4 {
		key = sha256.Sum256(key[:])
	}
	fmt.Println("key ready after", time.Since(start))
}
