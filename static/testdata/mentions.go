// Mentions has strings of each kind that analysis recovers. It reads no clock.
package main

import (
	"fmt"
	"os"
)

var table = []string{"first in a table", "second in a table"}

var stored = []string{
	"L2hvbWUvdXNlci8uYXdzL2NyZWRlbnRpYWxz",
	"4465706c6f7920746f2070726f64",
	"\x1a\x1e\x0b\x04\x0f\x14\x10\x1e\x15",
	"wodahs/cte/",
}

//go:noinline
func open() { os.Open("/etc/passwd") }

func main() {
	open()
	if os.Args[0] == "invoice" {
		fmt.Println(table, stored)
	}
}
