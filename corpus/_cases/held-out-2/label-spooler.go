// Label-spooler frames a login and then labels in one buffer, and shows each label's whole frame.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:paper
//case:secret PRINTER_ACCESS_CODE=K7QM2-XD94T-BW6HZ-3RNC8-VF5LP-YJ1GS
//case:stdin "4471 Oslo\n4472 Graz\n"
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"log"
	"os"
)

type spooler struct {
	frame [64]byte
	queue bytes.Buffer
}

func (s *spooler) send(verb, text string) []byte {
	n := copy(s.frame[:], verb)
	n += copy(s.frame[n:], " ")
	n += copy(s.frame[n:], text)
	s.queue.Write(s.frame[:n])
	s.queue.WriteByte('\n')
	return bytes.TrimRight(s.frame[:], "\x00")
}

type receipt struct {
	Labels []string `json:"labels"`
	Count  int      `json:"count"`
}

func main() {
	code := os.Getenv("PRINTER_ACCESS_CODE")
	if code == "" {
		log.Fatal("the printer has no access code")
	}
	var s spooler
	var r receipt
	s.send("LOGIN", code)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		r.Labels = append(r.Labels, string(s.send("SHIP", lines.Text())))
		r.Count++
	}
	json.NewEncoder(os.Stdout).Encode(r)
}
