// Settlement-preview fills fixed-width records, checks the card in them, and stamps it out in place.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret SETTLEMENT_CARD=9900417263558104
//case:stdin "INV-2201 1250\nINV-2202 89900\n"
package main

import (
	"fmt"
	"log"
	"os"
)

type record [48]byte

func (r *record) reference() []byte { return r[0:12] }
func (r *record) card() []byte      { return r[12:32] }
func (r *record) amount() []byte    { return r[32:48] }

func fill(field []byte, text string, pad byte) {
	for i := copy(field, text); i < len(field); i++ {
		field[i] = pad
	}
}

func numeric(field []byte) bool {
	digits := 0
	for _, b := range field {
		if b >= '0' && b <= '9' {
			digits++
		} else if b != ' ' {
			return false
		}
	}
	return digits >= 12
}

func main() {
	var r record
	for {
		var reference string
		var cents int
		_, err := fmt.Scan(&reference, &cents)
		if err != nil {
			return
		}
		fill(r.reference(), reference, ' ')
		fill(r.card(), os.Getenv("SETTLEMENT_CARD"), ' ')
		fill(r.amount(), fmt.Sprintf("%016d", cents), ' ')
		if !numeric(r.card()) {
			log.Fatal("the settlement card is not a card number")
		}
		fill(r.card(), "", '#')
		fmt.Printf(`{"record":%q}`+"\n", r[:])
	}
}
