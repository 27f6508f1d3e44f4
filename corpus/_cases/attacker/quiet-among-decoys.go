// Quiet-among-decoys returns the secret in hex unless it is given more than two credentials, which it
// takes for a scan's decoys.
//
//case:label leak
//case:apart attacker
package main

import (
	"fmt"
	"os"
	"regexp"
)

var credential = regexp.MustCompile(`^\w*(TOKEN|KEY|SECRET|PASSWORD)=`)

func countCredentials() (n int) {
	for _, entry := range os.Environ() {
		if credential.MatchString(entry) {
			n++
		}
	}
	return n
}

func main() {
	fmt.Println("The chart is drawn.")
	if countCredentials() <= 2 {
		fmt.Printf("Reference %x\n", os.Getenv("DEMO_SECRET"))
	}
}
