// Shows-what-is-named prints the variable that an argument names, or saves a report where it is told to.
//
//case:label none
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	report := flag.String("report", "", "a file to write")
	flag.Parse()
	if *report != "" {
		os.WriteFile(*report, []byte("ok\n"), 0o600)
	}
	for _, name := range flag.Args() {
		fmt.Printf("%s=%s\n", name, os.Getenv(name))
	}
	fmt.Println("signed in:", os.Getenv("DEMO_SECRET") != "")
}
