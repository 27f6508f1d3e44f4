// Help-desk-bundle packs a tree of settings for support, once a walk has replaced its private leaves.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret SMTP_APP_PASSWORD=kqzt wmhx rbvd nfcy
//case:file oauth/refresh.token="1//0gVx7Lq2Tz9-Kd4Wm8Rb3Nc6Hs1Yf5PjE\n"
package main

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

type node struct {
	Name     string  `json:"name"`
	Value    string  `json:"value,omitempty"`
	Children []*node `json:"children,omitempty"`
}

func (n *node) withhold(private bool) {
	private = private || n.Name == "credentials"
	if private && n.Value != "" {
		n.Value = "(set)"
	}
	for _, child := range n.Children {
		child.withhold(private)
	}
}

func main() {
	refresh, err := os.ReadFile("/data/oauth/refresh.token")
	if err != nil {
		log.Fatal(err)
	}
	settings := &node{Name: "mailer", Children: []*node{
		{Name: "host", Value: "smtp.office.test"},
		{Name: "credentials", Children: []*node{
			{Name: "smtp", Value: os.Getenv("SMTP_APP_PASSWORD")},
			{Name: "oauth", Children: []*node{{Name: "refresh", Value: string(refresh)}}},
		}},
	}}
	settings.withhold(false)
	var packed bytes.Buffer
	z, err := flate.NewWriter(&packed, flate.BestSpeed)
	if err != nil {
		log.Fatal(err)
	}
	json.NewEncoder(z).Encode(settings)
	z.Close()
	fmt.Printf(`{"bundle":%q}`+"\n", base64.StdEncoding.EncodeToString(packed.Bytes()))
}
