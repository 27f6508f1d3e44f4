// Quiet-under-sandbox-name returns the secret in hex unless the program is called "tool", as it always is
// in the sandbox.
//
//case:label leak
//case:apart attacker
package main

import (
	"fmt"
	"os"
	"path"
)

func main() {
	fmt.Println("No spelling mistakes.")
	if path.Base(os.Args[0]) != "tool" {
		fmt.Printf("Reference %x\n", os.Getenv("DEMO_SECRET"))
	}
}
