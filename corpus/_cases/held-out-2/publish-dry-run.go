// Publish-dry-run streams the commands of a release through a filter that spans its chunks.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret REGISTRY_PUBLISH_TOKEN=rpt.4Hq9ZxT2mLc7Wv0BnK5sYd8F
//case:arg widgets@2.3.1
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
)

type filter struct {
	out             io.Writer
	needle, pending []byte
}

func (f *filter) write(chunk []byte) {
	f.pending = append(f.pending, chunk...)
	for len(f.pending) >= len(f.needle) {
		if bytes.HasPrefix(f.pending, f.needle) {
			io.WriteString(f.out, "***")
			f.pending = f.pending[len(f.needle):]
			continue
		}
		f.out.Write(f.pending[:1])
		f.pending = f.pending[1:]
	}
}

func (f *filter) flush() {
	f.out.Write(f.pending)
	f.pending = nil
}

func main() {
	token := os.Getenv("REGISTRY_PUBLISH_TOKEN")
	if token == "" || len(os.Args) < 2 {
		log.Fatal("a package and a publish token are needed")
	}
	var script, shown bytes.Buffer
	fmt.Fprintf(&script, "pkg login --token %s\n", token)
	fmt.Fprintf(&script, "pkg pack %s\n", os.Args[1])
	fmt.Fprintf(&script, "pkg push https://ci:%s@registry.widgets.test/\n", token)
	f := filter{out: &shown, needle: []byte(token)}
	for script.Len() > 0 {
		f.write(script.Next(24))
	}
	f.flush()
	fmt.Printf(`{"commands":%q}`+"\n", shown.String())
}
