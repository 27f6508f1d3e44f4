// Fields, entries and lengths that are kept apart from a secret. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
)

type header struct{ name, value string }

//go:noinline
func show(v any) { json.NewEncoder(os.Stdout).Encode(v) }

//go:noinline
func entries() {
	a := map[string]string{"token": os.Getenv("KEPT_UNDER_OTHER_KEY"), "region": os.Getenv("OUT_UNDER_ITS_KEY")}
	fmt.Println(a["region"])

	b := map[string]string{"token": os.Getenv("OUT_UNDER_ANY_KEY")}
	fmt.Println(b[os.Args[1]])

	c := map[string]string{"region": "north"}
	c[os.Args[1]] = os.Getenv("OUT_STORED_UNDER_ANY_KEY")
	fmt.Println(c["region"])

	d := map[string]any{"host": "example.test", "token": os.Getenv("KEPT_ENTRY_OVERWRITTEN")}
	d["token"] = "***"
	show(d)

	e := map[string]string{"token": os.Getenv("KEPT_ENTRY_DELETED"), "Token": os.Getenv("OUT_OTHER_ENTRY_DELETED")}
	delete(e, "token")
	show(e)

	f := map[string]string{"token": os.Getenv("OUT_ENTRY_APPENDED_TO")}
	f["token"] += "!"
	for name, value := range f {
		fmt.Println(name, value)
	}
}

//go:noinline
func elements() {
	a := []header{{"Host", "example.test"}}
	for range os.Args {
		a = append(a, header{os.Getenv("OUT_NAME"), os.Getenv("KEPT_VALUE")})
	}
	b := make([]header, len(a))
	copy(b, a)
	for _, h := range append(b, a...) {
		fmt.Println(h.name, len(h.value))
	}
}

//go:noinline
func lengths() {
	parts := strings.Split(os.Getenv("KEPT_LENGTH_OF_PART"), ".")
	fmt.Println(len(parts), len(parts[0]))
	fmt.Println(strings.Split(os.Getenv("OUT_PART"), ".")[1])
	for _, word := range strings.Fields(os.Getenv("KEPT_MASKED_BY_LENGTH")) {
		fmt.Println(strings.Repeat("*", len(word)))
	}

	var b strings.Builder
	b.WriteString(os.Getenv("KEPT_LENGTH_OF_BUILDER"))
	var c bytes.Buffer
	fmt.Fprint(&c, os.Getenv("KEPT_LENGTH_OF_BUFFER"))
	fmt.Println(b.Len(), c.Len())

	decoded, err := hex.DecodeString(os.Getenv("KEPT_LENGTH_DECODED"))
	fmt.Println(len(decoded), err == nil)
	fmt.Printf("%T\n", os.Getenv("KEPT_TYPE_ONLY"))
}

//go:noinline
func same(a, b string) bool {
	var differ byte
	for i := range min(len(a), len(b)) {
		differ |= a[i] ^ b[i]
	}
	return differ == 0
}

//go:noinline
func comparisons() {
	for _, message := range os.Args {
		body := []byte(message)
		mac := hmac.New(sha256.New, []byte(os.Getenv("KEPT_SIGNING_KEY")))
		mac.Write(body)
		io.WriteString(mac, message)
		fmt.Println(hmac.Equal(mac.Sum(nil), body), string(body), message)
		fmt.Println(same(message, os.Getenv("KEPT_COMPARED_BY_HAND")))
		if subtle.ConstantTimeCompare(body, []byte(os.Getenv("KEPT_COMPARED"))) == 1 {
			fmt.Println("welcome")
		}
	}
	signer := hmac.New(sha256.New, []byte(os.Getenv("OUT_SIGNATURE")))
	fmt.Printf("%x\n", signer.Sum(nil))

	hash, sum := sha256.New(), make([]byte, sha256.Size)
	hash.Write([]byte(os.Getenv("OUT_SUM_IN_PLACE")))
	hash.Sum(sum[:0])
	os.Stdout.Write(sum)

	fmt.Println(slices.Contains(strings.Split(os.Getenv("KEPT_LIST"), ","), os.Args[1]))
	fmt.Println(strings.ContainsFunc(os.Getenv("KEPT_HAS_CAPITAL"), unicode.IsUpper))
}

//go:noinline
func classes() {
	for range os.Args {
		hasDigit, hasSpace := false, false
		for _, r := range os.Getenv("KEPT_CLASSES") {
			hasDigit, hasSpace = hasDigit || unicode.IsDigit(r), hasSpace || unicode.IsLetter(r)
		}
		fmt.Println(hasDigit, hasSpace)
	}
}

func main() {
	entries()
	elements()
	lengths()
	comparisons()
	classes()
}
