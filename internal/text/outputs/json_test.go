package outputs_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// stringsIn is the plain way, by encoding/json.
func stringsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, element := range value {
			texts = append(texts, stringsIn(element)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, stringsIn(value[key])...)
		}
	}
	return texts
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"b":[1e999,null,"x\\",{}],"a":"\u0041\"","a" : "last"}`, `[[],[true,"é"],-0.5]`, "\"\xff\"", `{"a":}`, `[1] [2]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var decoded any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		valid := decoder.Decode(&decoded) == nil && decoder.InputOffset() == int64(len(text)) && strings.Contains(`{["`, text[:1])
		root, ok := outputs.ParseJSON(text)
		if ok != valid {
			t.Fatalf("it is taken for JSON: %v", ok)
		}
		var got []string
		for _, s := range root.Strings() {
			got = append(got, s)
		}
		if want := stringsIn(decoded); ok && !slices.Equal(got, want) {
			t.Fatalf("got the strings %q, want %q", got, want)
		}
		leaves := 0
		for range outputs.LeavesAndKeys([]byte(text)) {
			leaves++
		}
		if values := outputs.CountValues(text); leaves > values {
			t.Fatalf("%d leaves and keys among %d values", leaves, values)
		}
	})
}

func TestManySmallValuesAreNotAllocatedOneByOne(t *testing.T) {
	text := "[" + strings.Repeat(`{"":0},`, 10_000) + "0]"
	if n := testing.AllocsPerRun(1, func() { outputs.ParseJSON(text) }); n > 20 {
		t.Errorf("%v allocations", n)
	}
}

func TestLeavesShowEveryValueOfOddJSON(t *testing.T) {
	document := []byte(`{"a":"first","a":[1e999,null,{"\ud800":"x` + "\xff" + `y"}],"":false}`)
	want := []outputs.Leaf{
		{Path: "a", Key: "a", Text: "first", IsString: true},
		{Path: "a[0]", Key: "a", Text: "1e999"},
		{Path: "a[2].\ufffd", Key: "\ufffd", Text: "x\ufffdy", IsString: true},
		{Text: "false"},
	}
	before := string(document)
	if got := slices.Collect(outputs.Leaves(document)); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	if string(document) != before {
		t.Errorf("reading changed it to %q", document)
	}
}

func TestNestingAndPathsAreBounded(t *testing.T) {
	for depth, want := range map[int]int{10_000: 1, 10_001: 0} {
		text := strings.Repeat("[", depth) + `"x"` + strings.Repeat("]", depth)
		_, isJSON := outputs.ParseJSON(text)
		leaves := slices.Collect(outputs.Leaves([]byte(text)))
		if len(leaves) != want || isJSON != (want > 0) {
			t.Fatalf("depth %d: %d leaves; taken for JSON: %v", depth, len(leaves), isJSON)
		}
		if isJSON && leaves[0].Path != strings.Repeat("[0]", 85)+"[…" {
			t.Errorf("the path is %q", leaves[0].Path)
		}
	}
}

func TestValuesAreCountedPastWhatIsNoJSON(t *testing.T) {
	for text, want := range map[string]int{`{"a:\",":[1,true]}`: 5, "// note\n[1,2]": 5, `banner{"a":1}`: 4, `["open`: 2} {
		if got := outputs.CountValues(text); got != want {
			t.Errorf("%q has %d, want %d", text, got, want)
		}
	}
}
