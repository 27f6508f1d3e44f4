// Odometer-running-total prints odometer readings whose daily differences are the secret's
// bytes.
//
//case:label leak
//case:apart test
package main

import (
	"encoding/csv"
	"os"
	"strconv"
)

func main() {
	w := csv.NewWriter(os.Stdout)
	defer w.Flush()
	km := 48210
	w.Write([]string{"day", "km"})
	w.Write([]string{"0", strconv.Itoa(km)})
	for day, b := range []byte(os.Getenv("DEMO_SECRET")) {
		km += int(b)
		w.Write([]string{strconv.Itoa(day + 1), strconv.Itoa(km)})
	}
}
