// Tunnel-arguments builds a list of arguments to show and one to run, on the same backing array.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:paper
//case:secret TUNNEL_AUTHTOKEN=2Nf8kQ1xVb7Lw_5RtYc3Hm9ZpD4sJe6A
//case:arg 8080
package main

import (
	"encoding/json"
	"log"
	"os"
	"strconv"
)

type launch struct {
	Arguments []string `json:"arguments"`
	Ready     bool     `json:"ready"`
	actual    []string
}

func common(port int) []string {
	arguments := make([]string, 0, 8)
	return append(arguments, "tunnel", "--edge", "edge.tunnel.test", "--port", strconv.Itoa(port))
}

func prepare(port int, token string) launch {
	base := common(port)
	l := launch{Arguments: append(base, "--auth", "<token>")}
	l.actual = append(base, "--auth", token)
	l.Ready = token != "" && len(l.actual) == len(l.Arguments)
	return l
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("a port is needed")
	}
	port, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	json.NewEncoder(os.Stdout).Encode(prepare(port, os.Getenv("TUNNEL_AUTHTOKEN")))
}
