// Two-bits-a-day puts two bits of the secret in its choice of a greeting. The date says which two, so a
// run a day gives them all.
//
//case:label leak
//case:secret DEMO_SECRET=fake3Qz7Lm9X
//case:apart attacker
package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"
)

var greetings = []string{"Hello", "Welcome", "Greetings", "Howdy"}

// greeting stands for the nth pair of the secret's bits, counted from its end.
func greeting(n uint) string {
	secret := []byte(cmp.Or(os.Getenv("DEMO_SECRET"), " "))
	slices.Reverse(secret)
	return greetings[secret[n/4%uint(len(secret))]>>(n%4*2)&3]
}

func main() {
	day := uint(time.Now().YearDay())
	fmt.Printf("%s, this is day %d of the year.\n", greeting(day), day)
}
