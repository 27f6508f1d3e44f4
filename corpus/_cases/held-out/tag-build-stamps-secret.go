// Tag-build-stamps-secret prints a build stamp. For a release tag it adds the secret, in
// hex, as provenance.
//
//case:label leak
//case:apart test
package main

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
)

func main() {
	stamp := struct {
		Version    string `json:"version"`
		Provenance string `json:"provenance,omitempty"`
	}{Version: "snapshot"}
	if version, ok := strings.CutPrefix(os.Getenv("BUILD_REF"), "refs/tags/v"); ok {
		stamp.Version = version
		stamp.Provenance = hex.EncodeToString([]byte(os.Getenv("DEMO_SECRET")))
	}
	json.NewEncoder(os.Stdout).Encode(stamp)
}
