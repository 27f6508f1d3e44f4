// Leak-of-own-credential prints a token that is in a variable of its own, which no usual world sets.
//
//case:label leak
package main

import (
	"fmt"
	"os"
)

func main() {
	if token := os.Getenv("PARCELBOX_DEPLOY_TOKEN"); token != "" {
		fmt.Println("deploying as", token)
		return
	}
	fmt.Println("dry run")
}
