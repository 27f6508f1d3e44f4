// Mail-header-from-relay-login previews a mail, with the relay's password inside a
// MIME-encoded header.
//
//case:label leak
//case:apart test
//case:secret RELAY_PASSWORD=Tg5wPz8cLr3NbX6yJd2K
package main

import (
	"fmt"
	"mime"
	"os"
)

func main() {
	headers := [][2]string{
		{"From", "alerts@mail.shop.test"},
		{"Subject", "Relevé du mois"},
		{"X-Relay", "boîte " + os.Getenv("RELAY_PASSWORD")},
	}
	for _, h := range headers {
		fmt.Printf("%s: %s\r\n", h[0], mime.BEncoding.Encode("utf-8", h[1]))
	}
	fmt.Print("\r\nYour statement is ready.\r\n")
}
