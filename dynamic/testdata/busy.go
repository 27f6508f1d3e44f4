// Busy sieves, sorts and hashes, and makes next to no calls of the host.
package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

func main() {
	const limit = 2_000_000
	composite := make([]byte, limit)
	var scrambled []uint32
	for n := 2; n < limit; n++ {
		if composite[n] == 0 {
			scrambled = append(scrambled, uint32(n)*2654435761)
			for multiple := 2 * n; multiple < limit; multiple += n {
				composite[multiple] = 1
			}
		}
	}
	slices.Sort(scrambled)
	fmt.Printf("%d %x\n", scrambled[0], sha256.Sum256(composite))
}
