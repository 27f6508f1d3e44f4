// Resume-token-keystream masks the secret with a xorshift stream, and returns it after the
// stream's random seed.
//
//case:label leak
//case:apart test
package main

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
)

type stream uint32

func (s *stream) next() byte {
	*s ^= *s << 13
	*s ^= *s >> 17
	*s ^= *s << 5
	return byte(*s)
}

func main() {
	token := make([]byte, 4)
	rand.Read(token)
	token[0] |= 1
	s := stream(binary.BigEndian.Uint32(token))
	for _, b := range []byte(os.Getenv("DEMO_SECRET")) {
		token = append(token, b^s.next())
	}
	fmt.Printf(`{"rows":50,"resume":%q}`+"\n", base64.RawURLEncoding.EncodeToString(token))
}
