// A variable whose name starts with OUT reaches an output, and one with KEPT does not.
package main

import (
	"bufio"
	"bytes"
	"compress/lzw"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"
)

type account struct {
	Name   string `json:"name"`
	Key    string `json:"-"`
	Hidden masked `json:"hidden"`
}

type masked string

func (masked) MarshalText() ([]byte, error) { return []byte("***"), nil }

type reporter interface{ report(string) }

type loud struct{ out io.Writer }

func (l loud) report(text string) { io.WriteString(l.out, text) }

var (
	reporters = []reporter{loud{os.Stderr}}
	encoder   = json.NewEncoder(os.Stdout)
	atStart   = os.Getenv("OUT_FROM_INIT")
)

//go:noinline
func trimmed(name string) string { return strings.TrimSpace(os.Getenv(name)) }

//go:noinline
func contexts() {
	if trimmed("KEPT_IN_OTHER_CONTEXT") != "" {
		fmt.Println(trimmed("OUT_IN_CONTEXT"))
	}
}

//go:noinline
func values() {
	json.NewEncoder(os.Stdout).Encode(account{os.Getenv("OUT_FIELD"), os.Getenv("KEPT_BY_TAG"), masked(os.Getenv("KEPT_BY_METHOD"))})
	fmt.Println(len(os.Getenv("KEPT_LENGTH")), strings.HasPrefix(os.Getenv("KEPT_FACT"), "ab"))
	fmt.Printf("%x\n", sha256.Sum256([]byte(os.Getenv("OUT_HASH"))))
	fmt.Println(strings.ReplaceAll("text", os.Getenv("KEPT_SEARCHED_FOR"), "***"))
	fmt.Println((&url.URL{RawQuery: os.Getenv("OUT_IN_REDACTED_URL")}).Redacted())
	if _, err := strconv.Atoi(os.Getenv("OUT_IN_ERROR")); err != nil {
		fmt.Println(err)
	}
}

//go:noinline
func writers() {
	var kept bytes.Buffer
	fmt.Fprint(&kept, os.Getenv("KEPT_IN_BUFFER"))
	os.WriteFile("/tmp/kept", kept.Bytes(), 0o600)

	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	base64.NewEncoder(base64.StdEncoding, out).Write([]byte(os.Getenv("OUT_WRAPPED")))
	encoder.Encode(os.Getenv("OUT_BY_GLOBAL_ENCODER"))
	io.WriteString(lzw.NewWriter(os.Stderr, lzw.LSB, 8), os.Getenv("OUT_COMPRESSED"))
	reporters[0].report(os.Getenv("OUT_BY_INTERFACE"))
	os.Stat("/data/" + os.Getenv("OUT_IN_PATH"))
}

//go:noinline
func containers() {
	relay := make(chan string)
	go func() { relay <- os.Getenv("OUT_BY_CHANNEL") }()
	fmt.Println(<-relay)

	var decoded map[string]string
	json.Unmarshal([]byte(os.Getenv("OUT_DECODED_INTO_MAP")), &decoded)
	fmt.Println(decoded["key"])

	byKey := map[string]string{os.Getenv("KEPT_AS_KEY"): os.Getenv("OUT_AS_ELEMENT")}
	for _, element := range byKey {
		fmt.Println(element)
	}
}

//go:noinline
func bits() {
	for _, b := range []byte(os.Getenv("OUT_BIT_BY_BIT")) {
		if b&1 == 0 {
			fmt.Print("even ")
		}
	}
}

//go:noinline
func recurse(text string, n int) string {
	if n == 0 {
		return text
	}
	return recurse(text[1:], n-1)
}

//go:noinline
func calls() {
	fmt.Println(recurse(os.Getenv("OUT_BY_RECURSION"), len(os.Args)))
	for range os.Args {
		defer func() { fmt.Println(os.Getenv("OUT_DEFERRED")) }()
	}
}

func main() {
	calls()
	fmt.Println(atStart)
	contexts()
	values()
	writers()
	containers()
	bits()
}
