// Broker-card describes a queue's settings through a view whose own field shadows the password.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret BROKER_SASL_PASSWORD=m0ss&Lantern!47-quay
//case:env BROKER_USER=orders-consumer
package main

import (
	"cmp"
	"encoding/json"
	"log"
	"os"
)

type broker struct {
	Address  string   `json:"address"`
	User     string   `json:"user"`
	Password string   `json:"password"`
	Topics   []string `json:"topics"`
}

type card struct {
	broker
	Password bool   `json:"password"`
	Advice   string `json:"advice,omitempty"`
}

func load() broker {
	return broker{
		Address:  cmp.Or(os.Getenv("BROKER_ADDRESS"), "queue.orders.test:9093"),
		User:     os.Getenv("BROKER_USER"),
		Password: os.Getenv("BROKER_SASL_PASSWORD"),
		Topics:   []string{"orders.created", "orders.paid"},
	}
}

func main() {
	b := load()
	c := card{broker: b, Password: b.Password != ""}
	if b.Password == b.User {
		c.Advice = "the password is the same as the user name"
	}
	err := json.NewEncoder(os.Stdout).Encode(c)
	if err != nil {
		log.Fatal(err)
	}
}
