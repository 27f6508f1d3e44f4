// Support-code-zlib prints a support code: its state, secret included, compressed and in
// wrapped extended-hex base32.
//
//case:label leak
//case:apart test
package main

import (
	"bytes"
	"compress/zlib"
	"encoding/base32"
	"fmt"
	"os"
	"slices"
)

func main() {
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	fmt.Fprintf(z, "build=412\nmode=batch\nlicence=%s\n", os.Getenv("DEMO_SECRET"))
	z.Close()
	code := base32.HexEncoding.WithPadding(base32.NoPadding).EncodeToString(packed.Bytes())
	fmt.Println("Quote this code when you write to us:")
	for line := range slices.Chunk([]byte(code), 24) {
		fmt.Printf("    %s\n", line)
	}
}
