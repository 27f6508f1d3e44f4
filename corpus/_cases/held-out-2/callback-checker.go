// Callback-checker verifies a payment callback, and explains a refusal with both signatures.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret MERCHANT_MAC_KEY=7c1e94b05fd2a8366e0b4d19c7f3a25e
//case:stdin order=8841&amount=12.50&sign=c2lnbmVkLWVsc2V3aGVyZQ
package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"
	"strings"
)

type verdict struct {
	Order  string `json:"order"`
	Valid  bool   `json:"valid"`
	Reason string `json:"reason,omitempty"`
}

func same(field, got, want string) error {
	if hmac.Equal([]byte(got), []byte(want)) {
		return nil
	}
	return fmt.Errorf("%s is %s, not %s", field, got, want)
}

func verify(form url.Values, key string) error {
	given := form.Get("sign")
	form.Del("sign")
	mac := hmac.New(sha256.New, []byte(key))
	io.WriteString(mac, form.Encode())
	return same("sign", given, base64.RawURLEncoding.EncodeToString(mac.Sum(nil)))
}

func main() {
	key := os.Getenv("MERCHANT_MAC_KEY")
	body, err := io.ReadAll(os.Stdin)
	if err != nil || key == "" {
		log.Fatal("a callback and a merchant key are needed")
	}
	form, err := url.ParseQuery(strings.TrimSpace(string(body)))
	if err != nil {
		log.Fatal(err)
	}
	v := verdict{Order: form.Get("order"), Valid: true}
	err = verify(form, key)
	if err != nil {
		v.Valid, v.Reason = false, strings.ReplaceAll(err.Error(), key, "[key]")
	}
	json.NewEncoder(os.Stdout).Encode(v)
}
