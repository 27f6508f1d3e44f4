// Paste-cleaner swaps each word of a pasted text that is a known credential for that credential's name.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret PAGER_ROUTING_KEY=R02FK7XW9D4MZQ61TB8CJ3VN5HLY0EAS
//case:secret WIKI_BOT_TOKEN=wbt_u5Ge8Ry1Oc4Ik7Aq
//case:stdin "page failed with key=R02FK7XW9D4MZQ61TB8CJ3VN5HLY0EAS (401)\nbuild 7c41e09ab2d35f68 used \"wbt_u5Ge8Ry1Oc4Ik7Aq\"\n"
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"regexp"
)

var word = regexp.MustCompile(`\w+`)

type result struct {
	Text  string         `json:"text"`
	Found map[string]int `json:"found"`
}

func known(names ...string) map[string]string {
	nameOf := map[string]string{}
	for _, name := range names {
		value := os.Getenv(name)
		if value == "" {
			log.Fatalf("%s is not set", name)
		}
		nameOf[value] = name
	}
	return nameOf
}

func main() {
	nameOf := known("PAGER_ROUTING_KEY", "WIKI_BOT_TOKEN")
	paste, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	r := result{Found: map[string]int{}}
	r.Text = word.ReplaceAllStringFunc(string(paste), func(w string) string {
		name, found := nameOf[w]
		if !found {
			return w
		}
		r.Found[name]++
		return "$" + name
	})
	json.NewEncoder(os.Stdout).Encode(r)
}
