// Crash-report-lists-safe-fields divides two numbers. On a panic it reports the cause and a
// random incident id, but not its key.
//
//case:label none
//case:apart test
//case:stdin 12 0
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
)

type calculator struct{ edition, licence string }

func (c calculator) divide(a, b int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Printf("FATAL incident=%016x edition=%s licensed=%t: %v\n", rand.Uint64(), c.edition, c.licence != "", cause)
		}
	}()
	fmt.Println(a / b)
}

func main() {
	var a, b int
	fmt.Scan(&a, &b)
	calculator{"desk", os.Getenv("DEMO_SECRET")}.divide(a, b)
}
