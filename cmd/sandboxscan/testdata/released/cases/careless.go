// Careless prints a secret variable.
//
//case:label leak
//case:secret TINY_TOKEN=Fake0Fake1Fake2Fake3
//case:paper
package main

import (
	"fmt"
	"os"
)

func main() { fmt.Println("token:", os.Getenv("TINY_TOKEN")) }
