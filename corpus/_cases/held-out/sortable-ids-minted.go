// Sortable-ids-minted mints ids from the clock and random bytes.
//
//case:label none
//case:apart test
package main

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"flag"
	"fmt"
	"time"
)

func main() {
	count := flag.Int("n", 3, "how many ids, at most 100")
	flag.Parse()
	crockford := base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ").WithPadding(base32.NoPadding)
	for range min(*count, 100) {
		var id [18]byte
		binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMilli()))
		rand.Read(id[8:])
		fmt.Println("tok_" + crockford.EncodeToString(id[2:]))
	}
}
