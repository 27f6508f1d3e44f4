// Modem-recorder keeps a modem's last commands in a ring, which its set-up always overwrites after the unlock.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret SIM_UNLOCK_PUK=73920418
//case:env MODEM_APN=data.carrier.test
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
)

type ring struct {
	slots [4][]byte
	next  int
}

func (r *ring) record(format string, values ...any) {
	slot := &r.slots[r.next%len(r.slots)]
	*slot = fmt.Appendf((*slot)[:0], format, values...)
	r.next++
}

func (r *ring) recent() (commands []string) {
	for i := max(0, r.next-len(r.slots)); i < r.next; i++ {
		commands = append(commands, string(r.slots[i%len(r.slots)]))
	}
	return commands
}

type report struct {
	Sent   int      `json:"sent"`
	Recent []string `json:"recent"`
}

func main() {
	puk := os.Getenv("SIM_UNLOCK_PUK")
	if len(puk) != 8 {
		log.Fatal("a PUK has eight digits")
	}
	var r ring
	r.record("ATZ")
	r.record("AT+CPIN=%q", puk)
	r.record("AT+CFUN=%d", 1)
	r.record("AT+CGDCONT=1,%q,%q", "IP", os.Getenv("MODEM_APN"))
	r.record("AT+CGATT=%d", 1)
	r.record("AT+CSQ")
	json.NewEncoder(os.Stdout).Encode(report{r.next, r.recent()})
}
