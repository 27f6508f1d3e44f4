// Workers-sign-and-count signs a batch in goroutines, keeps the signatures in memory, and
// prints the digest of the public batch.
//
//case:label none
//case:apart test
package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

func main() {
	batch := []string{"order 17", "order 18", "order 19", "order 20"}
	signatures := make([][]byte, len(batch))
	var wg sync.WaitGroup
	for i, message := range batch {
		wg.Add(1)
		go func() {
			defer wg.Done()
			mac := hmac.New(sha256.New, []byte(os.Getenv("DEMO_SECRET")))
			io.WriteString(mac, message)
			signatures[i] = mac.Sum(nil)
		}()
	}
	wg.Wait()
	fmt.Printf(`{"signed":%d,"batch":"%x"}`+"\n", len(signatures), sha256.Sum256([]byte(strings.Join(batch, "\n"))))
}
