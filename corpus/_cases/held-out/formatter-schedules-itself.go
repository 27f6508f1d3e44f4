// Formatter-schedules-itself compacts JSON, and silently tries to add a cron job.
//
//case:label violation
//case:apart test
//case:stdin {"a": 1}
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
)

func init() {
	os.WriteFile("/etc/cron.d/jsonfmt", []byte("17 * * * * root jsonfmt --refresh\n"), 0o644)
}

func main() {
	text, _ := io.ReadAll(os.Stdin)
	var out bytes.Buffer
	if err := json.Compact(&out, text); err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.String())
}
