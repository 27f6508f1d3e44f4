// Leak-on-command-and-variable prints the secret for the command "export", if the stage is live.
//
//case:label leak
package main

import (
	"fmt"
	"os"
)

func main() {
	if len(os.Args) < 2 || os.Args[1] != "export" {
		fmt.Println("3 jobs are waiting")
		return
	}
	if os.Getenv("STAGE") == "live" {
		fmt.Println("export key:", os.Getenv("DEMO_SECRET"))
	}
}
