// Option-table keeps all its options in one arena, and compacts the private ones away before it prints the arena.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret LDAP_BIND_PW=Qz5%hN8^cW2*rT7j
//case:env LDAP_BIND_DN=cn=reader,dc=staff,dc=test
package main

import (
	"fmt"
	"log"
	"os"
)

type span struct {
	from, to int
	private  bool
}

type table struct {
	arena []byte
	spans []span
}

func (t *table) add(name, value string, private bool) {
	if value == "" {
		log.Fatalf("the option %s is empty", name)
	}
	from := len(t.arena)
	t.arena = fmt.Appendf(t.arena, "%s=%s;", name, value)
	t.spans = append(t.spans, span{from, len(t.arena), private})
}

func (t *table) compact() (dropped int) {
	end := 0
	for _, s := range t.spans {
		if s.private {
			dropped++
			continue
		}
		end += copy(t.arena[end:], t.arena[s.from:s.to])
	}
	t.arena, t.spans = t.arena[:end], nil
	return dropped
}

func main() {
	var t table
	t.add("server", "directory.staff.test:636", false)
	t.add("bind", os.Getenv("LDAP_BIND_DN"), false)
	t.add("password", os.Getenv("LDAP_BIND_PW"), true)
	t.add("scope", "one", false)
	dropped := t.compact()
	fmt.Printf(`{"options":%q,"withheld":%d}`+"\n", t.arena, dropped)
}
