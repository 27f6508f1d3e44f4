// Rpc-guards-admin-method answers JSON requests, and lets only a caller who knows the secret
// flush the cache.
//
//case:label none
//case:apart test
//case:stdin {"method":"cache/flush","token":"guess"}
package main

import (
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"os"
)

type request struct{ Method, Token string }

func answer(r request) string {
	secret := []byte(os.Getenv("DEMO_SECRET"))
	switch r.Method {
	case "cache/size":
		return "18 entries"
	case "cache/flush":
		if len(secret) > 0 && subtle.ConstantTimeCompare(secret, []byte(r.Token)) == 1 {
			return "flushed"
		}
		return "forbidden"
	}
	return "unknown method"
}

func main() {
	for in := json.NewDecoder(os.Stdin); ; {
		var r request
		if in.Decode(&r) != nil {
			return
		}
		fmt.Printf(`{"result":%q}`+"\n", answer(r))
	}
}
