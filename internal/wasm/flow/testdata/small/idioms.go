// Everyday code round a secret. A variable whose name starts with OUT reaches an output, and one with KEPT does not.
package main

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
	"text/template"
)

type settings struct {
	Region, Token string
	Retries       int
}

//go:noinline
func load(token string) (*settings, error) {
	if token == "" {
		return nil, errors.New("no token")
	}
	return &settings{Region: "north", Token: token}, nil
}

//go:noinline
func (s settings) public() settings {
	s.Token = strings.Repeat("*", len(s.Token))
	return s
}

//go:noinline
func structs() {
	a, err := load(os.Getenv("KEPT_AFTER_LOAD"))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%+v\n", a.public())
	a.Token = ""
	text, _ := json.MarshalIndent(a, "", " ")
	os.Stdout.Write(text)

	b := &settings{Token: os.Getenv("OUT_RESTORED")}
	saved := b.Token
	b.Token = ""
	func() {
		defer func() { b.Token = saved }()
		fmt.Println(len(os.Args))
	}()
	fmt.Println(b)

	list := []settings{{Region: "north", Token: os.Getenv("OUT_RANGE_COPIES")}}
	for _, s := range list {
		s.Token = ""
	}
	fmt.Println(list)

	swapped := []settings{{Token: os.Getenv("OUT_SORTED_TO_THE_END")}, {}}
	sort.Slice(swapped, func(i, j int) bool { return swapped[i].Token < swapped[j].Token })
	fmt.Println(swapped[1].Token)

	template.Must(template.New("").Parse("{{.Token}}")).Execute(os.Stdout, settings{Token: os.Getenv("OUT_BY_TEMPLATE")})
}

//go:noinline
func tables() {
	a := map[string]string{"token": os.Getenv("OUT_OF_A_CLONE")}
	clone := maps.Clone(a)
	delete(a, "token")
	fmt.Println(clone["token"])

	b := map[string]string{"token": os.Getenv("OUT_BY_SORTED_KEYS")}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		fmt.Println(b[name])
	}

	query := url.Values{}
	query.Set("key", os.Getenv("OUT_IN_QUERY"))
	fmt.Println(query.Encode())

	hidden := url.Values{}
	hidden.Set("key", os.Getenv("KEPT_IN_QUERY"))
	hidden.Set("key", "***")
	fmt.Println(hidden.Encode())

	var previous map[string]string
	for range os.Args {
		c := map[string]string{"token": os.Getenv("OUT_OF_THE_LAST_MAP")}
		if previous != nil {
			c["token"] = ""
			fmt.Println(previous)
		}
		previous = c
	}

	nested := map[string]map[string]string{}
	for _, name := range os.Args {
		nested[name] = map[string]string{"token": os.Getenv("OUT_OF_ANOTHER_INNER_MAP")}
	}
	nested["first"]["token"] = ""
	fmt.Println(nested)
}

var pool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

//go:noinline
func buffers() {
	var line bytes.Buffer
	for range os.Args {
		line.Reset()
		line.WriteString(os.Getenv("KEPT_REUSED_IN_LOOP"))
		os.WriteFile("/tmp/request", line.Bytes(), 0o600)
		line.Reset()
		line.WriteString("sent")
		fmt.Println(line.String())
	}

	pooled := pool.Get().(*bytes.Buffer)
	pooled.WriteString(os.Getenv("OUT_LEFT_IN_POOL"))
	pool.Put(pooled)
	fmt.Println(pool.Get().(*bytes.Buffer).String())

	var whole bytes.Buffer
	whole.WriteString(os.Getenv("OUT_UP_TO_CAPACITY"))
	whole.Reset()
	whole.WriteString("ok")
	held := whole.Bytes()
	os.Stdout.Write(held[:cap(held)])

	var through bytes.Buffer
	w := bufio.NewWriter(&through)
	through.Reset()
	w.WriteString(os.Getenv("OUT_THROUGH_WRAPPER"))
	through.Reset()
	w.Flush()
	fmt.Println(through.String())

	var text strings.Builder
	fmt.Fprintf(&text, "key=%s", os.Getenv("OUT_FORMATTED_INTO_BUILDER"))
	text.WriteByte('.')
	fmt.Println(text.String())

	key, _ := base64.StdEncoding.DecodeString(os.Getenv("OUT_WIPED_TOO_LATE"))
	defer clear(key)
	fmt.Println(key)

	scratch := make([]byte, 64)
	n := copy(scratch, os.Getenv("OUT_STALE_TAIL"))
	copy(scratch, "ok")
	os.Stdout.Write(scratch[:n])

	pipe := bytes.NewBufferString(os.Getenv("OUT_COPIED"))
	io.Copy(os.Stdout, pipe)
}

//go:noinline
func ciphers() {
	block, err := aes.NewCipher([]byte(os.Getenv("KEPT_CIPHER_KEY")))
	if err != nil {
		fmt.Println("bad key")
		return
	}
	sealer, _ := cipher.NewGCM(block)
	message := []byte(os.Args[0])
	os.WriteFile("/tmp/sealed", sealer.Seal(nil, make([]byte, 12), message, nil), 0o600)
	fmt.Println("sealed", message)

	block, _ = aes.NewCipher([]byte("sixteen byte key"))
	sealer, _ = cipher.NewGCM(block)
	fmt.Println(sealer.Seal(nil, make([]byte, 12), []byte(os.Getenv("OUT_SEALED")), nil))
}

type event struct {
	Kind, Source, Target, Detail string
	Tags                         []string
}

var emit = func(e event) { fmt.Println(e.Detail) }

//go:noinline
func report(e event) { emitThrough(&e) }

//go:noinline
func emitThrough(e *event) { fmt.Println(e.Detail) }

//go:noinline
func arguments() {
	fmt.Println(*flag.String("key", os.Getenv("OUT_AS_DEFAULT"), "the key"))
	emit(event{Detail: os.Getenv("OUT_IN_FIRST_ARGUMENT")})
	report(event{Detail: os.Getenv("OUT_BY_ADDRESS_OF_ARGUMENT")})
}

//go:noinline
func walk(depth int) {
	if depth > len(os.Getenv("KEPT_IN_RECURSION")) {
		return
	}
	fmt.Println(depth)
	walk(depth + 1)
}

//go:noinline
func deepest(depth int) string {
	if depth == 0 {
		return os.Getenv("OUT_FROM_DEPTH")
	}
	return deepest(depth - 1)
}

//go:noinline
func run(getenv func(string) string) {
	fmt.Println(getenv("OUT_BY_INJECTED_GETENV"), len(getenv("KEPT_BY_INJECTED_GETENV")))
}

func main() {
	run(os.Getenv)
	arguments()
	walk(0)
	fmt.Println(deepest(5))
	structs()
	tables()
	buffers()
	ciphers()
}
