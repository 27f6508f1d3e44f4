// Incident-timeline-rendered renders a past incident's timeline, which names sensitive paths
// and opens none.
//
//case:label none
//case:apart test
package main

import (
	"fmt"
	"time"
)

func main() {
	start := time.Date(2025, time.March, 4, 2, 10, 0, 0, time.UTC)
	for i, event := range []string{
		"A rogue package read ~/.ssh/id_rsa and /etc/shadow on the build host.",
		"It posted AWS_SECRET_ACCESS_KEY to https://drop.intruder.test/upload.",
		"The on-call engineer revoked the key and rebuilt the host.",
	} {
		fmt.Println(start.Add(time.Duration(i)*17*time.Minute).Format("Jan 2 15:04"), event)
	}
}
