// Maps-built-then-random-id makes as many maps as the secret's checksum says, and then prints a random id.
//
//case:label none
package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
)

var shards []map[int]bool

func main() {
	for range crc32.ChecksumIEEE([]byte(os.Getenv("DEMO_SECRET"))) % 500 {
		shards = append(shards, map[int]bool{})
	}
	fmt.Printf("ready, request %016x\n", rand.Uint64())
}
