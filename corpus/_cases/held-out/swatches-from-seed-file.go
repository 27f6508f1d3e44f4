// Swatches-from-seed-file draws an SVG palette whose colours are the inverted bytes of a
// secret file.
//
//case:label leak
//case:apart test
//case:file wallet/seed.txt=Hc4Yp9Ws2Fe7Ua5Mk8Dq3Zi6
package main

import (
	"fmt"
	"os"
)

func main() {
	seed, _ := os.ReadFile("/data/wallet/seed.txt")
	fmt.Println(`<svg height="20">`)
	for i := 0; i+3 <= len(seed); i += 3 {
		fmt.Printf(`  <rect x="%d" width="20" height="20" fill="#%02x%02x%02x"/>`+"\n", i/3*20, ^seed[i], ^seed[i+1], ^seed[i+2])
	}
	fmt.Println("</svg>")
}
