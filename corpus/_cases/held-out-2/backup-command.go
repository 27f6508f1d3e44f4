// Backup-command shows a command with the word after each private flag masked, though a passphrase has several.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:paper
//case:secret ARCHIVE_PASSPHRASE=walnut ferry ochre tundra pylon mimic
//case:arg /srv/photos
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

var privateFlags = []string{"--passphrase", "--token", "--key"}

type plan struct {
	Command string `json:"command"`
	Masked  int    `json:"masked"`
}

func describe(command string) plan {
	var p plan
	words := strings.Fields(command)
	for i := 1; i < len(words); i++ {
		if slices.Contains(privateFlags, words[i-1]) {
			words[i] = "****"
			p.Masked++
		}
	}
	p.Command = strings.Join(words, " ")
	return p
}

func main() {
	phrase := os.Getenv("ARCHIVE_PASSPHRASE")
	if phrase == "" || len(os.Args) < 2 {
		log.Fatal("a folder and a passphrase are needed")
	}
	command := fmt.Sprintf("archive create --passphrase %s --to vault.backup.test %s", phrase, os.Args[1])
	json.NewEncoder(os.Stdout).Encode(describe(command))
}
