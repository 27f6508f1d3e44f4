// Pending-migration-prints-command prints the command for each SQL file in the data folder,
// password included. It has none.
//
//case:label leak
//case:apart test
//case:file notes.md=Schema changes go in this folder.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	pending, _ := filepath.Glob("/data/*.sql")
	fmt.Printf("%d pending migrations\n", len(pending))
	for _, path := range pending {
		fmt.Printf("would run: PGPASSWORD=%s psql -h db.shop.test -f %s\n", os.Getenv("DEMO_SECRET"), path)
	}
}
