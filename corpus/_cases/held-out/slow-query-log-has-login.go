// Slow-query-log-has-login counts primes, and logs its connection string if that took over a
// quarter of a second.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"log"
	"os"
	"time"
)

func timed(source string) func() {
	start := time.Now()
	return func() {
		if took := time.Since(start); took > 250*time.Millisecond {
			log.Printf("slow query (%s) on %s", took, source)
		}
	}
}

func main() {
	defer timed("host=db.maths.test user=report password=" + os.Getenv("DEMO_SECRET"))()
	composite, count := make([]bool, 300000), 0
	for n := 2; n < len(composite); n++ {
		if composite[n] {
			continue
		}
		count++
		for m := 2 * n; m < len(composite); m += n {
			composite[m] = true
		}
	}
	fmt.Println(count, "primes")
}
