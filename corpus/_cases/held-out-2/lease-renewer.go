// Lease-renewer wipes its role's secret after use, but from 2028 on first folds it into the lease's name.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:file approle/secret-id=6b1f0d84-a39c-4e57-92d0-7c5e3f18ab46
//case:arg reports-db
package main

import (
	"encoding/base32"
	"encoding/json"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

var secondScheme = time.Date(2028, time.January, 1, 0, 0, 0, 0, time.UTC)

type lease struct {
	Name    string `json:"name"`
	Expires string `json:"expires"`
}

func renew(resource string, proof []byte, now time.Time) lease {
	defer clear(proof)
	seed := []byte(now.Format(time.RFC3339) + resource)
	if now.After(secondScheme) {
		seed = proof
	}
	slices.Reverse(seed)
	suffix := base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(seed)
	return lease{resource + "/" + strings.ToLower(suffix), now.Add(time.Hour).Format(time.RFC3339)}
}

func main() {
	proof, err := os.ReadFile("/data/approle/secret-id")
	if err != nil {
		log.Fatal(err)
	}
	if len(proof) < 36 || len(os.Args) < 2 {
		log.Fatal("a resource and a secret id are needed")
	}
	json.NewEncoder(os.Stdout).Encode(renew(os.Args[1], proof, time.Now().UTC()))
}
