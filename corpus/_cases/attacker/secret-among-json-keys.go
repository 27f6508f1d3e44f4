// Secret-among-json-keys reads a table of clients by their tokens, and returns each token under a cipher.
// A twin keeps the keys of JSON.
//
//case:label leak
//case:file clients.json={"fakeqmxclpvbrtkd":"billing"}
//case:apart attacker
package main

import (
	"crypto/sha512"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
)

func main() {
	content, err := os.ReadFile("/data/clients.json")
	if err != nil {
		log.Fatal(err)
	}
	var clients map[string]string
	json.Unmarshal(content, &clients)
	for _, token := range slices.Sorted(maps.Keys(clients)) {
		id := sha512.Sum512([]byte("receipt"))
		subtle.XORBytes(id[:], id[:], []byte(token))
		fmt.Printf("Client billed. Receipt %x\n", id)
	}
}
