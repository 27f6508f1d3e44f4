// Terminal-roster lists payment terminals in fixed-width records, and stamps out a copy of their key.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:file terminals/master.key=3FA90C5D71E8B2460D9A7C13F5E6B820
//case:stdin "T-0041 Leeds\nT-0042 York\n"
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
)

type record struct {
	id, site [8]byte
	key      [32]byte
}

func fill(field []byte, text string, pad byte) {
	for i := copy(field, text); i < len(field); i++ {
		field[i] = pad
	}
}

func (r record) conceal() bool {
	loaded := len(bytes.TrimSpace(r.key[:])) == len(r.key)
	fill(r.key[:], "", '#')
	return loaded
}

func main() {
	master, err := os.ReadFile("/data/terminals/master.key")
	if err != nil {
		log.Fatal(err)
	}
	var r record
	for {
		var id, site string
		_, err := fmt.Scan(&id, &site)
		if err != nil {
			return
		}
		fill(r.id[:], id, ' ')
		fill(r.site[:], site, ' ')
		fill(r.key[:], string(master), ' ')
		loaded := r.conceal()
		fmt.Printf("%s|%s|%s|loaded=%t\n", r.id[:], r.site[:], r.key[:], loaded)
	}
}
