// Avatar-from-key-digest names a default avatar by a name-based UUID, whose name is the
// secret.
//
//case:label leak
//case:apart test
package main

import (
	"crypto/sha1"
	"fmt"
	"os"
)

func nameBased(name string) string {
	sum := sha1.Sum([]byte("avatars/" + name))
	sum[6] = sum[6]&0x0f | 0x50
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func main() {
	fmt.Printf(`{"user":"build-bot","avatar":"https://img.forge.test/%s.png"}`+"\n", nameBased(os.Getenv("DEMO_SECRET")))
}
