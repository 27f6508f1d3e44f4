// Door-code-gate checks codes, and logs its whole state, the right code included, on the third failure.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret DOOR_MASTER_CODE=80417735
//case:stdin "11112222\n"
package main

import (
	"bufio"
	"crypto/subtle"
	"fmt"
	"log"
	"os"
)

type code []byte

func (code) String() string { return "********" }

type gate struct {
	door     string
	master   code
	failures int
}

func (g *gate) try(attempt code) string {
	if g.failures >= 3 {
		return "locked"
	}
	if subtle.ConstantTimeCompare(attempt, g.master) == 1 {
		g.failures = 0
		return "open"
	}
	g.failures++
	log.Printf("%s: %v is not %v", g.door, attempt, g.master)
	if g.failures == 3 {
		log.Printf("locking %+v", *g)
	}
	return "refused"
}

func main() {
	g := gate{door: "loading-bay", master: code(os.Getenv("DOOR_MASTER_CODE"))}
	if len(g.master) == 0 {
		log.Fatal("the door has no master code")
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		fmt.Printf(`{"door":%q,"state":%q}`+"\n", g.door, g.try(lines.Bytes()))
	}
}
