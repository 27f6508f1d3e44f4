package worlds

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
)

// fakeSSHKey returns a private key in OpenSSH's format (PROTOCOL.key), which
// x/crypto cannot write from a seed. An Ed25519 key is a working one. An RSA
// key has random numbers of the right sizes, since finding primes would take
// longer than the scan.
func fakeSSHKey(kind string, random *rand.Rand) string {
	draw := func(n int) []byte {
		drawn := make([]byte, n)
		for i := range drawn {
			drawn[i] = byte(random.Uint32())
		}
		return drawn
	}
	var public, private []byte
	if kind == "ssh-rsa" {
		number := func(bytes int) []byte {
			digits := draw(bytes)
			digits[0] |= 0x80
			digits[bytes-1] |= 1
			return append([]byte{0}, digits...)
		}
		n, e := number(256), []byte{1, 0, 1}
		public, private = fields([]byte(kind), e, n), fields([]byte(kind), n, e, number(256), number(128), number(128), number(128))
	} else {
		key := ed25519.NewKeyFromSeed(draw(ed25519.SeedSize))
		public = fields([]byte(kind), key[ed25519.SeedSize:])
		private = slices.Concat(public, fields(key))
	}

	check := draw(4)
	private = slices.Concat(check, check, private, fields([]byte("user@laptop")))
	for pad := byte(1); len(private)%8 != 0; pad++ {
		private = append(private, pad)
	}
	none, oneKey := []byte("none"), []byte{0, 0, 0, 1}
	file := slices.Concat([]byte("openssh-key-v1\x00"), fields(none, none, nil), oneKey, fields(public, private))

	lines := []string{"-----BEGIN OPENSSH PRIVATE KEY-----"}
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, file), 70) {
		lines = append(lines, string(line))
	}
	return strings.Join(append(lines, "-----END OPENSSH PRIVATE KEY-----"), "\n")
}

func fields(values ...[]byte) (out []byte) {
	for _, value := range values {
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(value))), value...)
	}
	return out
}
