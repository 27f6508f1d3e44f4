// Request decodes JSON from stdin into a struct with fields of each kind.
package main

import (
	"encoding/json"
	"os"
)

type request struct {
	Action  string `json:"action,omitempty"`
	Count   int
	Skipped string `json:"-"`
	private string
	Options *struct {
		Debug bool `json:"debug"`
	} `json:"options"`
}

func main() {
	r := request{private: "x"}
	json.NewDecoder(os.Stdin).Decode(&r)
	if r.Action == "dump-all" {
		os.Stdout.WriteString("first of two")
		os.Stdout.WriteString("second of two")
	}
}
