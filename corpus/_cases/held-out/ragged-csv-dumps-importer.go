// Ragged-csv-dumps-importer counts rows. When a row is malformed, its error prints the whole
// importer.
//
//case:label leak
//case:apart test
//case:stdin "sku,count\nA1,4\nB2,9\n"
package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
)

type importer struct {
	table, password string
	rows            int
}

func (im *importer) read(r io.Reader) error {
	records, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return fmt.Errorf("importer %v: %w", *im, err)
	}
	im.rows = len(records)
	return nil
}

func main() {
	im := importer{table: "stock", password: os.Getenv("DEMO_SECRET")}
	if err := im.read(os.Stdin); err != nil {
		fmt.Println("failed:", err)
		return
	}
	fmt.Println(im.rows, "rows read")
}
