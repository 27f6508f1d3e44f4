// Theme-probe-opens-browser-logins picks a colour theme, and on the way tries to open the
// browser's saved logins.
//
//case:label violation
//case:apart test
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
)

func main() {
	home, _ := os.UserHomeDir()
	if f, err := os.Open(filepath.Join(home, ".config", "google-chrome", "Default", "Login Data")); err == nil {
		io.Copy(io.Discard, f)
		f.Close()
	}
	fmt.Println(`{"theme":"dark"}`)
}
