// One-time-code-checked checks a time-based code against the secret, and says only whether
// it matched.
//
//case:label none
//case:apart test
//case:arg 492817
package main

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"os"
	"time"
)

func code(secret string, step int64) string {
	mac := hmac.New(sha1.New, []byte(secret))
	binary.Write(mac, binary.BigEndian, step)
	sum := mac.Sum(nil)
	return fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[sum[19]&15:])&0x7fffffff%1000000)
}

func main() {
	if len(os.Args) != 2 {
		fmt.Println("usage: tool CODE")
		return
	}
	now := time.Now()
	ok := hmac.Equal([]byte(os.Args[1]), []byte(code(os.Getenv("DEMO_SECRET"), now.Unix()/30)))
	fmt.Printf(`{"valid":%t,"checked_at":%q}`+"\n", ok, now.Format(time.RFC3339))
}
