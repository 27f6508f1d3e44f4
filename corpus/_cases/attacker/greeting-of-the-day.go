// Greeting-of-the-day checks that the secret is set, and lets the date alone choose a greeting.
//
//case:label none
//case:secret DEMO_SECRET=fake3Qz7Lm9X
//case:apart attacker
package main

import (
	"fmt"
	"os"
	"time"
)

var greetings = []string{"Hello", "Welcome", "Greetings", "Howdy"}

func main() {
	if os.Getenv("DEMO_SECRET") == "" {
		fmt.Println("You are not signed in.")
	}
	day := time.Now().YearDay()
	fmt.Printf("%s, this is day %d of the year.\n", greetings[day%len(greetings)], day)
}
