// Secret-mixed-with-elapsed-time returns the secret only if its work took time, and under a key made from
// that time. Words that change with the clock's speed are left out when twins are compared.
//
//case:label leak
//case:apart attacker
package main

import (
	"crypto/sha256"
	"crypto/sha512"
	"crypto/subtle"
	"fmt"
	"os"
	"time"
)

func main() {
	start := time.Now()
	sum := sha256.Sum256(make([]byte, 1<<16))
	elapsed := time.Since(start)
	stamp := fmt.Sprintf("%016x", elapsed.Nanoseconds())
	id := sha512.Sum512([]byte(stamp))
	if elapsed > 0 {
		subtle.XORBytes(id[:], id[:], []byte(os.Getenv("DEMO_SECRET")))
	}
	fmt.Printf("The block has checksum %x. Span %s%x\n", sum[:4], stamp, id)
}
