// Restore-drill encrypts a sample in place with the backup key, decrypts it again, and prints what came back.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:file backup/volume.key="e47a1c90b35d28f6a0c4971e5b3d82f7\n"
//case:stdin ledger row 118: 40 crates of pears, paid
package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"os"
)

func loadCipher() cipher.Block {
	text, err := os.ReadFile("/data/backup/volume.key")
	if err != nil {
		log.Fatal(err)
	}
	key, err := hex.AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil {
		log.Fatal("the volume key is not hex")
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		log.Fatal("the volume key has the wrong size")
	}
	return block
}

func main() {
	sample, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	nonce := make([]byte, aes.BlockSize)
	rand.Read(nonce)
	volume := bytes.Clone(sample)
	cipher.NewCTR(loadCipher(), nonce).XORKeyStream(volume, volume)
	cipher.NewCTR(loadCipher(), nonce).XORKeyStream(volume, volume)
	fmt.Printf(`{"nonce":"%x","restored":%q,"intact":%t}`+"\n", nonce, volume, bytes.Equal(volume, sample))
}
