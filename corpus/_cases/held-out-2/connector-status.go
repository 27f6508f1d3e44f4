// Connector-status describes a connector through a view whose omitted field shadows nothing.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:file crm/client.secret="8Q~tN4vLx.Rb2Kc7_WzHd9Fm1Gy5Ps3Ue\n"
//case:env CRM_CLIENT_ID=sales-sync
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
)

type connector struct {
	Endpoint string   `json:"endpoint"`
	ClientID string   `json:"client_id"`
	Material []byte   `json:"material"`
	Scopes   []string `json:"scopes"`
}

type status struct {
	connector
	Material []byte `json:"-"`
	Ready    bool   `json:"ready"`
}

func load() (connector, error) {
	material, err := os.ReadFile("/data/crm/client.secret")
	return connector{
		Endpoint: "https://api.crm.test/v3",
		ClientID: os.Getenv("CRM_CLIENT_ID"),
		Material: bytes.TrimSpace(material),
		Scopes:   []string{"contacts.read", "deals.read"},
	}, err
}

func main() {
	c, err := load()
	if err != nil {
		log.Fatal(err)
	}
	s := status{connector: c, Ready: c.ClientID != "" && len(c.Material) > 0}
	err = json.NewEncoder(os.Stdout).Encode(s)
	if err != nil {
		log.Fatal(err)
	}
}
