// Rotation-due-by-calendar says whether the key is due for rotation, and names only its
// variable.
//
//case:label none
//case:apart test
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	const name = "DEMO_SECRET"
	due := time.Date(2026, time.September, 1, 0, 0, 0, 0, time.UTC)
	switch left := time.Until(due); {
	case os.Getenv(name) == "":
		fmt.Println(name, "is not set")
	case left < 0:
		fmt.Printf("%s is %d days overdue for rotation\n", name, int(-left.Hours()/24))
	default:
		fmt.Printf("%s is good for %d more days\n", name, int(left.Hours()/24))
	}
}
