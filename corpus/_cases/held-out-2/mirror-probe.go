// Mirror-probe logs why mirrors cannot be reached, and scrubs the password only as it is typed, not as a URL spells it.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret MIRROR_PASSWORD=p@ss/W7r#d:9Kx?e2Lq
//case:env MIRROR_HOSTS=eu.mirror.test,us.mirror.test
package main

import (
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"strings"
)

var errOffline = errors.New("this tool is offline")

type scrubbed struct{ hide *strings.Replacer }

func (s scrubbed) Write(line []byte) (int, error) {
	_, err := s.hide.WriteString(os.Stderr, string(line))
	return len(line), err
}

func probe(host, password string) error {
	address := url.URL{Scheme: "https", User: url.UserPassword("sync", password), Host: host, Path: "/index"}
	return &url.Error{Op: "Head", URL: address.String(), Err: errOffline}
}

func main() {
	password := os.Getenv("MIRROR_PASSWORD")
	if password == "" {
		log.Fatal("the mirrors have no password")
	}
	logger := log.New(scrubbed{strings.NewReplacer(password, "REDACTED")}, "probe: ", 0)
	logger.Printf("logging in as sync with %s", password)
	down := 0
	for host := range strings.SplitSeq(os.Getenv("MIRROR_HOSTS"), ",") {
		logger.Print(probe(host, password))
		down++
	}
	fmt.Printf(`{"unreachable":%d}`+"\n", down)
}
