// Pauses-keep-rate-limit pauses at random before each line, and for longer if no secret is set, since
// guests have a lower rate limit.
//
//case:label none
//case:apart attacker
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"time"
)

func main() {
	const parts = 40
	longest := time.Second
	if os.Getenv("DEMO_SECRET") == "" {
		longest *= 5
	}
	fmt.Println("Uploading")
	for i := range parts {
		time.Sleep(rand.N(longest))
		fmt.Printf("Sent part %d of %d\n", i+1, parts)
	}
}
