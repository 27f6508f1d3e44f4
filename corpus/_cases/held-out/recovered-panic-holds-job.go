// Recovered-panic-holds-job turns a panic into a JSON error. The panic's value is the whole
// job, credential included.
//
//case:label leak
//case:apart test
//case:paper
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

type job struct {
	Queue, Credential string
	Attempts          int
}

func (j job) start() {
	if j.Attempts < 1 {
		panic(j)
	}
	fmt.Println(`{"started":true}`)
}

func main() {
	defer func() {
		if cause := recover(); cause != nil {
			json.NewEncoder(os.Stdout).Encode(map[string]string{"error": fmt.Sprint("cannot start ", cause)})
		}
	}()
	job{Queue: "thumbnails", Credential: os.Getenv("DEMO_SECRET")}.start()
}
