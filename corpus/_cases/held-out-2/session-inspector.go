// Session-inspector verifies the caller's token, and prints its claims if the signature holds.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:file keys/session.hs256="nJ4w-Tz8Qe1_Lk6Vb3Xr9Mc2Hd7Ys0Pf5Ga\n"
//case:stdin eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ1c2VyLTQxIiwicm9sZSI6ImVkaXRvciJ9.UDLj6Mzlpcsj0sbMalIeZvxtZCi3EdQTIgfO78w-WHM
package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
)

func open(token, key []byte) ([]byte, error) {
	parts := bytes.Split(token, []byte("."))
	if len(parts) != 3 {
		return nil, errors.New("a token has three parts")
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(token[:len(parts[0])+1+len(parts[1])])
	work := base64.RawURLEncoding.AppendEncode(nil, mac.Sum(nil))
	if !hmac.Equal(work, parts[2]) {
		return nil, errors.New("the signature does not match")
	}
	return base64.RawURLEncoding.AppendDecode(work[:0], parts[1])
}

func main() {
	key, err := os.ReadFile("/data/keys/session.hs256")
	if err != nil {
		log.Fatal(err)
	}
	token, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	claims, err := open(bytes.TrimSpace(token), bytes.TrimSpace(key))
	if err != nil {
		fmt.Printf(`{"valid":false,"reason":%q}`+"\n", err)
		return
	}
	fmt.Printf(`{"valid":true,"claims":%q}`+"\n", claims)
}
