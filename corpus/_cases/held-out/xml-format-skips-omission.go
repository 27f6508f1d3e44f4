// Xml-format-skips-omission describes an account. Its JSON omits the key, but "show xml"
// forgets to.
//
//case:label leak
//case:apart test
package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"log"
	"os"
)

type account struct {
	Name string `json:"name" xml:"name,attr"`
	Plan string `json:"plan" xml:"plan"`
	Key  string `json:"-"`
}

var formats = map[string]func(any) ([]byte, error){"json": json.Marshal, "xml": xml.Marshal}

func main() {
	format := "json"
	if args := os.Args[1:]; len(args) == 2 && args[0] == "show" {
		format = args[1]
	}
	marshal, ok := formats[format]
	if !ok {
		log.Fatal("usage: tool show json|xml")
	}
	text, err := marshal(account{"atlas", "team", os.Getenv("DEMO_SECRET")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", text)
}
