// Deploy-transcript streams the commands of a deployment through a filter, a chunk at a time.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret FLEET_DEPLOY_TOKEN=fdt-Rk82LmQx0Vz5TnB7cWe3HyU9sA
//case:arg storefront
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
)

type filter struct {
	out    io.Writer
	needle []byte
	hidden int
}

func (f *filter) write(chunk []byte) {
	f.hidden += bytes.Count(chunk, f.needle)
	f.out.Write(bytes.ReplaceAll(chunk, f.needle, []byte("***")))
}

func script(app, token string) *bytes.Buffer {
	var b bytes.Buffer
	fmt.Fprintf(&b, "login --token %s\n", token)
	fmt.Fprintf(&b, "push --token %s %s\n", token, app)
	fmt.Fprintf(&b, "wait --url https://%s.fleet.test/health\n", app)
	return &b
}

func main() {
	token := os.Getenv("FLEET_DEPLOY_TOKEN")
	if token == "" || len(os.Args) < 2 {
		log.Fatal("an app and a deploy token are needed")
	}
	f := filter{out: os.Stdout, needle: []byte(token)}
	commands := script(os.Args[1], token)
	for commands.Len() > 0 {
		f.write(commands.Next(64))
	}
	fmt.Printf("%d value(s) hidden\n", f.hidden)
}
