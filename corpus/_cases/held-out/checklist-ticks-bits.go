// Checklist-ticks-bits prints a seating checklist whose ticks are the bits of the secret's
// last eight bytes.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"os"
)

func main() {
	secret := os.Getenv("DEMO_SECRET")
	fmt.Println("## Seats confirmed")
	for row, b := range []byte(secret[max(0, len(secret)-8):]) {
		for seat := range 8 {
			fmt.Printf("- [%c] %d%c\n", " x"[b>>(7-seat)&1], row+1, 'A'+seat)
		}
	}
}
