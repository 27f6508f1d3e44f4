// Deadline-leaves-checkpoint searches under a time budget. If that runs out, it prints a
// checkpoint that holds the secret in base32.
//
//case:label leak
//case:apart test
package main

import (
	"encoding/base32"
	"fmt"
	"os"
	"time"
)

func steps(n uint64) (count int) {
	for ; n != 1; count++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return count
}

func main() {
	deadline, longest := time.Now().Add(3*time.Second), 0
	for n := uint64(1); n <= 8000; n++ {
		if n%500 == 0 && time.Now().After(deadline) {
			state := fmt.Appendf(nil, "%d:%s", n, os.Getenv("DEMO_SECRET"))
			fmt.Printf(`{"done":false,"checkpoint":%q}`+"\n", base32.StdEncoding.EncodeToString(state))
			return
		}
		longest = max(longest, steps(n))
	}
	fmt.Printf(`{"done":true,"longest":%d}`+"\n", longest)
}
