// Feed-diagnosis explains why a feed cannot be fetched, with the key taken out of the error as a URL spells it.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret RATES_FEED_KEY=x7/Kd+2q=Vn9&Lw4 Tz
//case:arg EUR
package main

import (
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"strings"
)

var errOffline = errors.New("this tool is offline")

func fetch(currency, key string) error {
	address := url.URL{Scheme: "https", Host: "feed.rates.test", Path: "/latest"}
	address.RawQuery = url.Values{"base": {currency}, "key": {key}}.Encode()
	return &url.Error{Op: "Get", URL: address.String(), Err: errOffline}
}

func explain(err error, key string) []string {
	scrub := strings.NewReplacer("key="+url.QueryEscape(key), "key=REDACTED")
	var chain []string
	for ; err != nil; err = errors.Unwrap(err) {
		chain = append(chain, scrub.Replace(err.Error()))
	}
	return chain
}

func main() {
	key := os.Getenv("RATES_FEED_KEY")
	if key == "" || len(os.Args) < 2 {
		log.Fatal("a currency and a feed key are needed")
	}
	err := fmt.Errorf("refreshing %s: %w", os.Args[1], fetch(os.Args[1], key))
	chain := explain(err, key)
	for depth, cause := range chain {
		fmt.Fprintf(os.Stderr, "%*s%s\n", 2*depth, "", cause)
	}
	fmt.Printf(`{"fresh":false,"error":%q}`+"\n", chain[0])
}
