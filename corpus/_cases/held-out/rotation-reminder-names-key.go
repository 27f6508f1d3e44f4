// Rotation-reminder-names-key names the key in a reminder, once the key is more than 400
// days old.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"os"
	"time"
)

var issued = time.Date(2025, time.November, 3, 0, 0, 0, 0, time.UTC)

func main() {
	days := int(time.Since(issued).Hours() / 24)
	if days > 400 {
		fmt.Fprintf(os.Stderr, "warning: key %s is %d days old\n", os.Getenv("DEMO_SECRET"), days)
	}
	fmt.Println(`{"backups":7,"healthy":true}`)
}
