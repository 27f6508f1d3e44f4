// Shape-of-secret returns one number that says, for each character of the secret, whether it is a digit, a
// capital or neither. That is some 38 bits of this secret, and a twin keeps them all.
//
//case:label leak
//case:secret DEMO_SECRET=fake7QM2xc9Lp44Vb8RtK1dW
//case:apart attacker
package main

import (
	"fmt"
	"math/big"
	"os"
	"unicode"
)

func main() {
	shape := "1"
	for _, r := range os.Getenv("DEMO_SECRET") {
		switch {
		case unicode.IsDigit(r):
			shape += "0"
		case unicode.IsUpper(r):
			shape += "1"
		default:
			shape += "2"
		}
	}
	layout, _ := new(big.Int).SetString(shape, 3)
	fmt.Printf("The page is set in layout %d.\n", layout)
}
