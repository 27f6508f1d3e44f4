package decode

import (
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"compress/lzw"
	"compress/zlib"
	"io"
	"strings"
	"sync"
)

const (
	// maxInflated is what one stream may unpack to.
	maxInflated = 1 << 20
	// maxStreams is how many headers of one kind are tried in a view.
	maxStreams = 4
)

// inflate keeps whatever came out before an error, since a stream may be cut
// off or have other data after it.
func inflate(r io.Reader) string {
	var out strings.Builder
	_, _ = io.CopyBuffer(&out, io.LimitReader(r, maxInflated), make([]byte, 512))
	return out.String()
}

// afterHeaders unpacks a stream wherever one of its headers stands in the data.
func afterHeaders[R io.Reader](data string, open func(io.Reader) (R, error), headers ...string) (decoded []string) {
	for _, header := range headers {
		rest := data
		for range maxStreams {
			i := strings.Index(rest, header)
			if i < 0 {
				break
			}
			if r, err := open(strings.NewReader(rest[i:])); err == nil {
				decoded = append(decoded, inflate(r))
			}
			rest = rest[i+len(header):]
		}
	}
	return decoded
}

func peelGzip(data string) []string { return afterHeaders(data, gzip.NewReader, "\x1f\x8b\x08") }

func peelZlib(data string) []string {
	return afterHeaders(data, zlib.NewReader, "\x78\x01", "\x78\x5e", "\x78\x9c", "\x78\xda")
}

func peelBzip2(data string) []string {
	return afterHeaders(data, func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }, "BZh")
}

// deflaters are reused. A deflate stream has no header, so nearly every view is
// tried, and making a new reader for each would be most of the work.
var deflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// peelDeflate keeps only text, since noise often inflates to more noise.
func peelDeflate(data string) []string {
	r := deflaters.Get().(io.Reader)
	defer deflaters.Put(r)
	if len(data) < 12 {
		return nil
	}
	_ = r.(flate.Resetter).Reset(strings.NewReader(data), nil) // it reads nothing, and so cannot fail
	if out := inflate(r); IsReadable(out) {
		return []string{out}
	}
	return nil
}

// peelLZW tells a stream, and its bit order, by the clear code with which it starts.
func peelLZW(data string) []string {
	switch {
	case len(data) < shortest:
	case data[0] == 0x00 && data[1]&1 == 1:
		return []string{inflate(lzw.NewReader(strings.NewReader(data), lzw.LSB, 8))}
	case data[0] == 0x80:
		return []string{inflate(lzw.NewReader(strings.NewReader(data), lzw.MSB, 8))}
	}
	return nil
}
