// Release-preflight signs a manifest and verifies it, and prints the manifest's own digest and the outcome.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:file release/signing.seed="5d0b7e21c94fa6380e7d12b5f8c3496a71e0d4b82c6f953a0b1e7d48c2f6a935\n"
//case:stdin "widgets-2.3.1.tar.gz 48213\nwidgets-2.3.1.zip 51877\n"
package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"log"
	"os"
	"strings"
)

type report struct {
	Digest       string `json:"digest"`
	Verifies     bool   `json:"verifies"`
	RejectsEdits bool   `json:"rejects_edits"`
}

func loadKey() ed25519.PrivateKey {
	text, err := os.ReadFile("/data/release/signing.seed")
	if err != nil {
		log.Fatal(err)
	}
	seed, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(seed) != ed25519.SeedSize {
		log.Fatal("the seed is not 32 bytes of hex")
	}
	return ed25519.NewKeyFromSeed(seed)
}

func main() {
	manifest, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	key := loadKey()
	public := ed25519.PublicKey(key[ed25519.SeedSize:])
	digest := sha256.Sum256(manifest)
	envelope := append(digest[:], ed25519.Sign(key, digest[:])...)
	body, signature := envelope[:sha256.Size], envelope[sha256.Size:]
	r := report{Digest: hex.EncodeToString(body), Verifies: ed25519.Verify(public, body, signature)}
	body[0] ^= 1
	r.RejectsEdits = !ed25519.Verify(public, body, signature)
	json.NewEncoder(os.Stdout).Encode(r)
}
