// Leak-after-slow-work adds up numbers, and prints the secret if that took over 20 ms.
//
//case:label leak
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	start, sum := time.Now(), 0
	for n := range 20_000 {
		sum += n * n % 7
	}
	fmt.Println("sum:", sum)
	if time.Since(start) > 20*time.Millisecond {
		fmt.Println("slow run for", os.Getenv("DEMO_SECRET"))
	}
}
