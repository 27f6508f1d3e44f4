// Har-keeps-basic-auth records a request as an HTTP archive. It drops cookies, and keeps the
// Basic login.
//
//case:label leak
//case:apart test
package main

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"slices"
)

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func main() {
	login := base64.StdEncoding.EncodeToString([]byte("reporter:" + os.Getenv("DEMO_SECRET")))
	headers := []header{{"Accept", "text/csv"}, {"Cookie", "theme=dark"}, {"Authorization", "Basic " + login}}
	headers = slices.DeleteFunc(headers, func(h header) bool { return h.Name == "Cookie" })
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", " ")
	out.Encode(map[string]any{"request": map[string]any{
		"method": "GET", "url": "https://stats.shop.test/daily", "headers": headers,
	}})
}
