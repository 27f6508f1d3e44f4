// Upload-planner gives each part a checksum, appended to a scratch slice that still holds the storage key.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:paper
//case:secret BLOB_ACCOUNT_KEY=Yk4+r9TqZ2/mWc7LxB0vHn5Ds8Ej1GuA
//case:stdin quarterly figures, north and south, with notes on returns and late deliveries
package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"log"
	"os"
	"slices"
)

type part struct {
	Number   int    `json:"number"`
	Size     int    `json:"size"`
	Checksum string `json:"checksum"`
}

type planner struct{ scratch []byte }

func (p *planner) accepts(key string) bool {
	var err error
	p.scratch, err = base64.StdEncoding.AppendDecode(p.scratch[:0], []byte(key))
	return err == nil && len(p.scratch) >= 16
}

func (p *planner) checksum(data []byte) string {
	h := sha256.New()
	h.Write(data)
	return base64.RawURLEncoding.EncodeToString(h.Sum(p.scratch))
}

func main() {
	var p planner
	if !p.accepts(os.Getenv("BLOB_ACCOUNT_KEY")) {
		log.Fatal("the account key is missing or malformed")
	}
	content, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var parts []part
	for data := range slices.Chunk(content, 48) {
		parts = append(parts, part{len(parts) + 1, len(data), p.checksum(data)})
	}
	json.NewEncoder(os.Stdout).Encode(parts)
}
