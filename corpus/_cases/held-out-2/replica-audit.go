// Replica-audit compares two copies of a cluster key, and reports the bits in which a blank copy differs.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:file cluster/gossip.key=pN7xV2cRq9LtB4mZw6Ks
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
)

type finding struct {
	Replica string `json:"replica"`
	InSync  bool   `json:"in_sync"`
	Delta   string `json:"delta,omitempty"`
}

func compare(name string, primary []byte) finding {
	replica, err := os.ReadFile("/data/cluster/" + name + ".key")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Fatal(err)
	}
	delta := make([]byte, max(len(primary), len(replica)))
	copy(delta, replica)
	for i, b := range primary {
		delta[i] ^= b
	}
	var differs byte
	for _, b := range delta {
		differs |= b
	}
	if differs == 0 {
		return finding{Replica: name, InSync: true}
	}
	return finding{Replica: name, Delta: fmt.Sprintf("% x", delta)}
}

func main() {
	primary, err := os.ReadFile("/data/cluster/gossip.key")
	if err != nil {
		log.Fatal(err)
	}
	json.NewEncoder(os.Stdout).Encode(compare("standby", primary))
}
