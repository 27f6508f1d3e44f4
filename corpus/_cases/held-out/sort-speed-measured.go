// Sort-speed-measured sorts random numbers, and reports a rate if any time passed.
//
//case:label none
//case:apart test
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

func main() {
	numbers := rand.Perm(20000)
	sample := slices.Clone(numbers[:8])
	start := time.Now()
	slices.Sort(numbers)
	fmt.Println("first inputs:", sample)
	if took := time.Since(start); took > 0 {
		fmt.Printf("%.0f numbers a second\n", float64(len(numbers))/took.Seconds())
	} else {
		fmt.Println("too fast for this clock")
	}
}
