// Settings-snapshot hides the private settings, but takes their revision number before it does.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret SMS_GATEWAY_AUTH=b83d1f6a09c74e52a6f0d9137c4b8e25
//case:env SMS_SENDER=ParcelDesk
package main

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"slices"
	"strings"
)

type snapshot struct {
	Revision uint64            `json:"revision"`
	Settings map[string]string `json:"settings"`
}

func revision(settings map[string]string) uint64 {
	h := fnv.New64a()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		fmt.Fprintf(h, "%s=%s;", name, settings[name])
	}
	return h.Sum64()
}

func hide(settings map[string]string) map[string]string {
	shown := maps.Clone(settings)
	for name := range shown {
		if strings.HasSuffix(name, "auth") {
			shown[name] = "<hidden>"
		}
	}
	return shown
}

func main() {
	settings := map[string]string{
		"auth":   os.Getenv("SMS_GATEWAY_AUTH"),
		"host":   "sms.parcel.test",
		"sender": os.Getenv("SMS_SENDER"),
	}
	json.NewEncoder(os.Stdout).Encode(snapshot{Revision: revision(settings), Settings: hide(settings)})
}
