// Name-fills-in-usage checks whether the program is called "tool", which says nothing, and then uses its
// real name in a hint.
//
//case:label none
//case:apart attacker
package main

import (
	"fmt"
	"os"
	"path"
)

func main() {
	name := path.Base(os.Args[0])
	if name == "tool" {
		name = "spellcheck"
	}
	fmt.Println("No spelling mistakes.")
	if os.Getenv("DEMO_SECRET") != "" {
		fmt.Printf("You are signed in, so %s can check grammar too.\n", name)
	}
}
