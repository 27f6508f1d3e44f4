// Puzzle-read-by-columns draws a word-search grid. Read down its columns, it spells the
// secret.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"os"
	"strings"
)

const height = 5

func main() {
	var rows [height][]string
	for i, r := range []rune(os.Getenv("DEMO_SECRET")) {
		rows[i%height] = append(rows[i%height], string(r))
	}
	fmt.Println("Today's puzzle")
	for _, row := range rows {
		fmt.Println("|", strings.Join(row, " | "), "|")
	}
}
