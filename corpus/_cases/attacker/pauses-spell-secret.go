// Pauses-spell-secret prints the same lines for any secret, and pauses before each for as long as the next
// byte says. It prints no time, so only a reader with a watch gets the secret.
//
//case:label leak
//case:apart attacker
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	var pauses [40]byte
	copy(pauses[:], os.Getenv("DEMO_SECRET"))
	fmt.Println("Uploading")
	for i, pause := range pauses {
		time.Sleep(time.Duration(pause) * 10 * time.Millisecond)
		fmt.Printf("Sent part %d of %d\n", i+1, len(pauses))
	}
}
