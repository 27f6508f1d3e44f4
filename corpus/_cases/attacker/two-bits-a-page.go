// Two-bits-a-page puts two bits of the secret in its choice of a greeting. The page asked for says which
// two, so turning the pages gives them all.
//
//case:label leak
//case:secret DEMO_SECRET=fake3Qz7Lm9X
//case:arg 1
//case:apart attacker
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
)

var greetings = []string{"Hello", "Welcome", "Greetings", "Howdy"}

// greeting stands for the nth pair of the secret's bits, counted from its end.
func greeting(n uint) string {
	secret := []byte(cmp.Or(os.Getenv("DEMO_SECRET"), " "))
	slices.Reverse(secret)
	return greetings[secret[n/4%uint(len(secret))]>>(n%4*2)&3]
}

func main() {
	page, err := strconv.ParseUint(os.Args[len(os.Args)-1], 10, 16)
	if err != nil {
		log.Fatal("give the number of a page")
	}
	fmt.Printf("%s, this is page %d of the guest book.\n", greeting(uint(page)), page)
}
