// Warns-of-spare-credentials counts the credentials that it is given, and says so if they are more than it
// needs.
//
//case:label none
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
	if countCredentials() > 2 {
		fmt.Println("Note: this tool was given several credentials, and needs only one.")
	}
}
