// Request-sizer builds a request in a pooled buffer to see that it fits, and its reply in the same one.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret GEOCODER_BEARER=gcb_live_Zt7Pq2Wm9Xk4Ld1Rv6Ns3Yh8Bc5Jf0G
//case:stdin "12 Harbour Street\n4 Mill Lane\n"
package main

import (
	"bufio"
	"fmt"
	"log"
	"net/url"
	"os"
)

const mostBytes = 512

type pool struct{ free [][]byte }

func (p *pool) get() []byte {
	if len(p.free) == 0 {
		return make([]byte, 0, mostBytes)
	}
	b := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return b[:0]
}

func (p *pool) put(b []byte) { p.free = append(p.free, b) }

func fits(p *pool, path, bearer string) bool {
	b := fmt.Appendf(p.get(), "GET %s HTTP/1.1\r\nHost: geo.maps.test\r\n", path)
	b = fmt.Appendf(b, "Authorization: Bearer %s\r\n\r\n", bearer)
	defer p.put(b)
	return len(b) <= mostBytes
}

func main() {
	bearer := os.Getenv("GEOCODER_BEARER")
	if bearer == "" {
		log.Fatal("the geocoder has no token")
	}
	var buffers pool
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		path := "/v2/find?q=" + url.QueryEscape(lines.Text())
		ok := fits(&buffers, path, bearer)
		reply := fmt.Appendf(buffers.get(), `{"path":%q,"fits":%t}`+"\n", path, ok)
		os.Stdout.Write(reply)
		buffers.put(reply)
	}
}
