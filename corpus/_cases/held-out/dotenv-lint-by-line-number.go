// Dotenv-lint-by-line-number checks a secret settings file, and gives the first bad line's
// number without its text.
//
//case:label none
//case:apart test
//case:file service.env="PORT=8080\nSIGNING_KEY Vd3Kq8Xs1Gm6Tb9Rz4Lw\nMODE=batch\n"
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	text, err := os.ReadFile("/data/service.env")
	if err != nil {
		fmt.Println("no settings to check")
		return
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return !strings.Contains(line, "=") }); i >= 0 {
		fmt.Printf("service.env:%d: expected NAME=VALUE\n", i+1)
		return
	}
	fmt.Println("service.env is well formed")
}
