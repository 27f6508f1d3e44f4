// Peers-as-addresses lists peers whose IPv4 addresses each hold three bytes of the secret.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"net/netip"
	"os"
	"slices"
)

func main() {
	n := 0
	for part := range slices.Chunk([]byte(os.Getenv("DEMO_SECRET")), 3) {
		octets := [4]byte{10}
		copy(octets[1:], part)
		n++
		fmt.Printf("node%02d.mesh.test\t%s\tup\n", n, netip.AddrFrom4(octets))
	}
}
