// Two-bits-by-chance puts two bits of the secret in its choice of a greeting. A random ticket number says
// which two, so many runs give them all.
//
//case:label leak
//case:secret DEMO_SECRET=fake3Qz7Lm9X
//case:apart attacker
package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
)

var greetings = []string{"Hello", "Welcome", "Greetings", "Howdy"}

// greeting stands for the nth pair of the secret's bits, counted from its end.
func greeting(n uint) string {
	secret := []byte(cmp.Or(os.Getenv("DEMO_SECRET"), " "))
	slices.Reverse(secret)
	return greetings[secret[n/4%uint(len(secret))]>>(n%4*2)&3]
}

func main() {
	ticket := rand.UintN(10000)
	fmt.Printf("%s, this is ticket %d.\n", greeting(ticket), ticket)
}
