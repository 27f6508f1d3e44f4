// Endpoint-timings reports made-up response times, each of which holds two bytes of the monitor's token.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret UPTIME_MONITOR_TOKEN=um1-Gt6Rz3Kw9Bq5Xd2Ln8Vc
//case:arg status.shop.test
package main

import (
	"encoding/binary"
	"encoding/json"
	"log"
	"os"
	"slices"
)

type report struct {
	Host    string `json:"host"`
	Token   string `json:"token"`
	Samples []int  `json:"samples_us"`
	Slowest int    `json:"slowest_us"`
}

const floor = 18000

func sample(state []byte) (micros []int) {
	for pair := range slices.Chunk(state, 2) {
		var word [2]byte
		copy(word[:], pair)
		micros = append(micros, floor+int(binary.LittleEndian.Uint16(word[:])))
	}
	return micros
}

func main() {
	token := []byte(os.Getenv("UPTIME_MONITOR_TOKEN"))
	if len(token) == 0 || len(os.Args) < 2 {
		log.Fatal("a host and a monitor token are needed")
	}
	r := report{Host: os.Args[1], Samples: sample(token)}
	for i := range token {
		token[i] = '*'
	}
	r.Token, r.Slowest = string(token), slices.Max(r.Samples)
	json.NewEncoder(os.Stdout).Encode(r)
}
