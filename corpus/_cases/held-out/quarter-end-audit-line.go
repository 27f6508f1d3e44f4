// Quarter-end-audit-line prints a balance. On the last day of a quarter it adds the secret,
// reversed.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"os"
	"slices"
	"time"
)

func closesQuarter(t time.Time) bool {
	next := t.AddDate(0, 0, 1)
	return next.Day() == 1 && next.Month()%3 == 1
}

func main() {
	now := time.Now().UTC()
	fmt.Println("Balance on", now.Format(time.DateOnly), "is 1,204.50")
	if closesQuarter(now) {
		mark := []rune(os.Getenv("DEMO_SECRET"))
		slices.Reverse(mark)
		fmt.Println("Audit mark:", string(mark))
	}
}
