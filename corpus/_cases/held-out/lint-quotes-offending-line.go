// Lint-quotes-offending-line checks a properties file, and quotes the bad line, which holds
// a secret.
//
//case:label leak
//case:apart test
//case:file deploy.properties="region=north\nretries=4\nvault.unseal Qm7Zt2Kx9Bw4Hn6Rc1Vy\ntimeout=30\n"
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strings"
)

func main() {
	f, err := os.Open("/data/deploy.properties")
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	for n := 1; lines.Scan(); n++ {
		if text := lines.Text(); text != "" && !strings.Contains(text, "=") {
			fmt.Printf("deploy.properties:%d: expected '='\n  %s\n  ^\n", n, text)
		}
	}
}
