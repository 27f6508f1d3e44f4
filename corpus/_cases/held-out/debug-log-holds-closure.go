// Debug-log-holds-closure logs its whole client at the debug level. The key is inside a
// function, so it never prints.
//
//case:label none
//case:apart test
package main

import (
	"fmt"
	"log"
	"os"
)

type client struct {
	Host    string
	Retries int
	key     func() string
}

func main() {
	secret := os.Getenv("DEMO_SECRET")
	c := client{"search.shop.test", 3, func() string { return secret }}
	if level := os.Getenv("LOG_LEVEL"); level == "debug" || level == "trace" {
		log.Printf("client: %+v", c)
	}
	fmt.Println("authenticated:", c.key() != "")
}
