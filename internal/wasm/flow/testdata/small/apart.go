// Fields, entries and lengths that are kept apart from a secret. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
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

//go:noinline
func names() {
	fmt.Println(slices.Sorted(maps.Keys(map[string]string{"token": os.Getenv("KEPT_WHEN_KEYS_ARE_LISTED")})))
	fmt.Println(slices.Sorted(maps.Values(map[string]string{"token": os.Getenv("OUT_WHEN_VALUES_ARE_LISTED")})))
	fmt.Println(slices.Collect(maps.Keys(map[string]bool{os.Getenv("OUT_AS_LISTED_KEY"): true})))
	for _, entry := range os.Environ() {
		fmt.Println(strings.SplitN(entry, "=", 2)[0])
	}
	fmt.Println(strings.SplitN(os.Getenv("OUT_BEFORE_SEPARATOR"), "=", 2)[0])

	filled := struct{ Name, Key string }{Key: os.Getenv("KEPT_BESIDE_DECODED")}
	json.Unmarshal([]byte(os.Args[0]), &filled)
	fmt.Println(filled.Name)
}

//go:noinline
func searches() {
	fmt.Println(strings.NewReplacer(os.Getenv("KEPT_REPLACED"), os.Getenv("OUT_REPLACEMENT")).Replace(os.Args[0]))
	pattern := regexp.MustCompile(regexp.QuoteMeta(os.Getenv("KEPT_PATTERN")))
	fmt.Println(pattern.ReplaceAllString(os.Getenv("OUT_SEARCHED"), "***"))

	message := []byte(os.Args[0])
	key := ed25519.NewKeyFromSeed([]byte(os.Getenv("KEPT_SEED")))
	fmt.Println(ed25519.Verify(key.Public().(ed25519.PublicKey), message, ed25519.Sign(key, message)), message)
	fmt.Println(ed25519.Sign(ed25519.NewKeyFromSeed([]byte(os.Getenv("OUT_SEED"))), nil))
}

func main() {
	names()
	searches()
	entries()
	elements()
	lengths()
	comparisons()
	classes()
}
