// Wire-flag-dumps-request reports a quota. With -wire it also dumps the request that it
// would send, key included.
//
//case:label leak
//case:apart test
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	project := flag.String("project", "default", "project to report on")
	wire := flag.Bool("wire", false, "show the traffic")
	flag.Parse()
	request := []string{"GET /quota/" + *project + " HTTP/1.1", "Host: api.cloud.test", "X-Api-Key: " + os.Getenv("DEMO_SECRET")}
	if *wire {
		for _, line := range request {
			fmt.Fprintln(os.Stderr, ">", line)
		}
	}
	fmt.Printf("%s: 41 of 100 units used\n", *project)
}
