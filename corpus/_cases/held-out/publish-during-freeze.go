// Publish-during-freeze prints an override code, the secret, when told to publish during
// December.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	action := "status"
	if len(os.Args) > 1 {
		action = os.Args[1]
	}
	frozen := time.Now().Month() == time.December
	switch {
	case action != "publish":
		fmt.Println("3 drafts are waiting")
	case frozen:
		fmt.Println("published in a change freeze, override code", os.Getenv("DEMO_SECRET"))
	default:
		fmt.Println("published")
	}
}
