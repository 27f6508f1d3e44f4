// Values that are overwritten, and their counterparts that are not. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
)

type config struct {
	Host, Key string
	Inner     *config
}

var current, later string

//go:noinline
func show(v any) { json.NewEncoder(os.Stdout).Encode(v) }

//go:noinline
func (c *config) redact() { c.Key = "***" }

//go:noinline
func fields() {
	a := &config{Key: os.Getenv("KEPT_FIELD")}
	a.redact()
	show(a)

	b := &config{Key: os.Getenv("OUT_SOMETIMES_OVERWRITTEN")}
	if len(os.Args) > 1 {
		b.redact()
	}
	show(b)

	c := &config{Key: os.Getenv("OUT_OVERWRITTEN_TOO_LATE")}
	show(c)
	c.redact()

	d := &config{Key: os.Getenv("OUT_OF_THE_ORIGINAL")}
	copied := *d
	copied.redact()
	show(d)

	e := &config{Key: os.Getenv("KEPT_IN_THE_ORIGINAL"), Inner: &config{Key: os.Getenv("OUT_OF_A_SHALLOW_COPY")}}
	shallow := *e
	shallow.redact()
	show(&shallow)

	f := &config{Host: "example.test"}
	show(f)
	f.Key = os.Getenv("KEPT_SET_AFTERWARDS")

	g, h := &config{Key: os.Getenv("OUT_OF_EITHER")}, &config{}
	[]*config{g, h}[len(os.Args)%2].redact()
	show(g)
}

//go:noinline
func globals() {
	current = os.Getenv("KEPT_GLOBAL")
	fmt.Println(len(current))
	current = "(gone)"
	fmt.Println(current)

	for range os.Args {
		fmt.Println(later)
		later = os.Getenv("OUT_ON_THE_NEXT_TURN")
	}
}

//go:noinline
func loops() {
	var previous *config
	for range os.Args {
		c := &config{Key: os.Getenv("OUT_OF_THE_LAST_TURN")}
		if previous != nil {
			c.redact()
			show(previous)
		}
		previous = c
	}
	for range os.Args {
		c := &config{Key: os.Getenv("KEPT_IN_EACH_TURN")}
		c.redact()
		show(c)
	}
	var all []*config
	for range os.Args {
		all = append(all, &config{Key: os.Getenv("OUT_OF_ALL_BUT_ONE")})
	}
	all[0].redact()
	show(all)
}

//go:noinline
func goroutines() {
	var group sync.WaitGroup
	start, done := make(chan bool), make(chan bool)
	a := &config{}
	group.Go(func() {
		<-start
		a.Key = os.Getenv("OUT_WRITTEN_BY_GOROUTINE")
		close(done)
	})
	a.redact()
	close(start)
	<-done
	show(a)

	b, ready := &config{Key: "none"}, make(chan bool)
	group.Go(func() {
		b.redact()
		ready <- true
		<-ready
		show(b)
	})
	<-ready
	b.Key = os.Getenv("OUT_READ_BY_GOROUTINE")
	ready <- true
	group.Wait()
}

//go:noinline
func descend(c *config, depth int) {
	if depth > 0 {
		c.redact()
		descend(c, depth-1)
		show(c)
	}
	c.Key = os.Getenv("OUT_WRITTEN_BY_RECURSION")
}

//go:noinline
func wipe(b []byte) {
	for i := range b {
		b[i] = 0
	}
}

//go:noinline
func buffers() {
	a := []byte(os.Getenv("KEPT_CLEARED"))
	clear(a)
	fmt.Printf("%x\n", a)

	secret := os.Getenv("KEPT_WIPED")
	b := make([]byte, len(secret))
	copy(b, secret)
	wipe(b)
	show(b)

	c := []byte(os.Getenv("OUT_HALF_WIPED"))
	wipe(c[:len(c)/2])
	os.Stdout.Write(c)

	d := []byte(os.Getenv("OUT_START_NOT_WIPED"))
	wipe(d[4:])
	os.Stdout.Write(d)

	e := []byte(os.Getenv("OUT_COPIED_BEFORE_WIPING"))
	saved := string(e)
	wipe(e)
	fmt.Println(saved)

	f := new([64]byte)
	copy(f[:], os.Getenv("KEPT_ARRAY_ZEROED"))
	*f = [64]byte{}
	show(f)

	g := new([64]byte)
	copy(g[:], os.Getenv("OUT_ARRAY_PARTLY_ZEROED"))
	clear(g[:32])
	show(g)
}

//go:noinline
func resets() {
	var a strings.Builder
	a.WriteString(os.Getenv("KEPT_BUILDER_RESET"))
	a.Reset()
	a.WriteString("done")
	fmt.Println(a.String())

	var b bytes.Buffer
	fmt.Fprintf(&b, "key=%s", os.Getenv("KEPT_BUFFER_RESET"))
	b.Reset()
	fmt.Fprintf(&b, "done")
	b.WriteTo(os.Stdout)

	var c bytes.Buffer
	c.WriteString(os.Getenv("OUT_BUFFER_TRUNCATED"))
	c.Truncate(8)
	fmt.Println(c.String())

	var d bytes.Buffer
	d.WriteString(os.Getenv("OUT_PAST_THE_END"))
	n := d.Len()
	d.Reset()
	d.WriteString("ok")
	os.Stdout.Write(d.Bytes()[:n])

	var e bytes.Buffer
	e.WriteString("a text of some length")
	view := e.Bytes()
	e.Reset()
	e.WriteString(os.Getenv("OUT_THROUGH_OLD_VIEW"))
	os.Stdout.Write(view)
}

func main() {
	fields()
	globals()
	loops()
	goroutines()
	descend(&config{}, len(os.Args))
	buffers()
	resets()
}
