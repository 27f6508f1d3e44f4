// Statement-explainer fills a statement's parameters in, and a private one formats itself as a placeholder.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret REPLICATION_ROLE_PW=o'Hara;Drift_62$vane
//case:arg -verbose
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

type parameter struct {
	text    string
	private bool
}

func (p parameter) literal() string { return "'" + strings.ReplaceAll(p.text, "'", "''") + "'" }

func (p parameter) Format(f fmt.State, _ rune) {
	shown := p.literal()
	if p.private {
		shown = "'…'"
	}
	io.WriteString(f, shown)
}

type statement struct {
	Text       string
	Parameters []parameter
}

func main() {
	verbose := flag.Bool("verbose", false, "log the statement and its parameters")
	flag.Parse()
	password := parameter{os.Getenv("REPLICATION_ROLE_PW"), true}
	if password.text == "" {
		log.Fatal("the role has no password")
	}
	s := statement{"ALTER ROLE replica PASSWORD %s VALID UNTIL %s", []parameter{password, {text: "2030-01-01"}}}
	if *verbose {
		fmt.Fprintf(os.Stderr, "prepared %#v\n", s)
	}
	actual := fmt.Sprintf(s.Text, s.Parameters[0].literal(), s.Parameters[1].literal())
	shown := fmt.Sprintf(s.Text, s.Parameters[0], s.Parameters[1])
	fmt.Printf(`{"sql":%q,"quotes_balance":%t}`+"\n", shown, strings.Count(actual, "'")%2 == 0)
}
