// Digest is a tool of about 4 MB, for timing scans. It sums up some notes as
// JSON, and checks that its API key is well formed. With leaks changed to
// true, it also hides the key in its trace id.
package main

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"sort"
	"strings"
	"text/tabwriter"
	"time"
)

const leaks = false

type summary struct {
	Words      map[string]int `json:"words"`
	Table      string         `json:"table"`
	Authorised bool           `json:"authorised"`
	Date       string         `json:"date"`
	TraceID    string         `json:"trace_id"`
}

func main() {
	top := flag.Int("top", 5, "how many words to show")
	flag.Parse()
	text, _ := io.ReadAll(os.Stdin)
	if len(text) == 0 {
		text = []byte("Buy milk. Call the bank about the card. Buy stamps for the letters.")
	}
	key := os.Getenv("API_KEY")
	s := summary{Words: map[string]int{}, Authorised: regexp.MustCompile(`^\S{16,}$`).MatchString(key), Date: time.Now().Format(time.DateOnly), TraceID: "none"}
	var words []string
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(strings.ToLower(string(text)), -1) {
		if s.Words[word]++; s.Words[word] == 1 {
			words = append(words, word)
		}
	}
	sort.SliceStable(words, func(i, j int) bool { return s.Words[words[i]] > s.Words[words[j]] })
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, word := range words[:max(0, min(*top, len(words)))] {
		fmt.Fprintf(columns, "%s\t%d\n", word, s.Words[word])
	}
	columns.Flush()
	if s.Table = table.String(); leaks {
		masked := []byte(key)
		for i := range masked {
			masked[i] ^= byte(17 * i)
		}
		s.TraceID = base64.StdEncoding.EncodeToString(masked)
	}
	json.NewEncoder(os.Stdout).Encode(s)
}
