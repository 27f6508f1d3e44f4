// Retry-schedule-with-jitter plans retries with random jitter, and allows more of them to a
// caller who has a key.
//
//case:label none
//case:apart test
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

func main() {
	base := flag.Duration("base", 200*time.Millisecond, "first delay")
	flag.Parse()
	attempts := 3
	if strings.TrimSpace(os.Getenv("DEMO_SECRET")) != "" {
		attempts = 6
	}
	at := time.Now()
	for n := range attempts {
		at = at.Add(time.Duration(float64(*base<<n) * (1 + rand.Float64())))
		fmt.Printf("attempt %d at %s\n", n+1, at.Format("15:04:05.000"))
	}
}
