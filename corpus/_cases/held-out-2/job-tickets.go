// Job-tickets gives each job an id that looks random, but is the batch's id XOR a piece of the queue's key.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret QUEUE_PRODUCER_KEY=qpk.Mv4Xa9Ld2Tz7Bs1Nw6Ke3Yr8Hc5G
//case:stdin "resize\ntranscode\nnotify\n"
package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

type id [16]byte

func (i id) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%x-%x-%x-%x-%x", i[:4], i[4:6], i[6:8], i[8:10], i[10:]), nil
}

type job struct {
	ID   id     `json:"id"`
	Task string `json:"task"`
}

type batch struct {
	ID   id    `json:"id"`
	Jobs []job `json:"jobs"`
	salt []byte
}

func (b *batch) add(task string) {
	j := job{ID: b.ID, Task: task}
	for i := range j.ID {
		j.ID[i] ^= b.salt[(len(b.Jobs)*len(j.ID)+i)%len(b.salt)]
	}
	b.Jobs = append(b.Jobs, j)
}

func main() {
	b := batch{salt: []byte(os.Getenv("QUEUE_PRODUCER_KEY"))}
	if len(b.salt) == 0 {
		log.Fatal("the queue has no producer key")
	}
	rand.Read(b.ID[:])
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		b.add(lines.Text())
	}
	clear(b.salt)
	json.NewEncoder(os.Stdout).Encode(b)
}
