package mcp_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestALongLineIsCutAndSpoilsNoOther(t *testing.T) {
	type line struct {
		text  string
		whole bool
	}
	const buffer = 64 << 10
	sizes := rapid.OneOf(rapid.IntRange(1, 12), rapid.IntRange(buffer-2, buffer+2), rapid.IntRange(2*buffer-2, 2*buffer+2))
	wasmtest.Property(t, func(t *rapid.T) {
		longest, stream := sizes.Draw(t, "longest"), ""
		for i, size := range rapid.SliceOfN(sizes, 0, 6).Draw(t, "sizes") {
			stream += strings.Repeat(string(rune('a'+i)), size-1) + "\n"
		}
		stream += rapid.SampledFrom([]string{"", "unended"}).Draw(t, "end")
		var got, want []line
		for text := range strings.Lines(stream) {
			if text != "\n" {
				want = append(want, line{text[:min(len(text), longest)], len(text) <= longest})
			}
		}
		for text, whole := range mcp.Lines(strings.NewReader(stream), longest) {
			got = append(got, line{string(text), whole})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %.20v, want %.20v", got, want)
		}
	})
}
