// Visitor-pseudonyms groups visits by a keyed hash of the address, and numbers visitors as they first appear.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret ANALYTICS_PEPPER=c9Lw2+Vt7/Qe4Zk1Xn8Rb5Mh3Ds6Yg0F
//case:stdin "ana@mail.test /pricing\nbo@mail.test /docs\nAna@mail.test /signup\n"
package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
)

type visitor struct {
	Name  string   `json:"visitor"`
	Pages []string `json:"pages"`
}

func pseudonym(pepper, address string) string {
	mac := hmac.New(sha256.New, []byte(pepper))
	mac.Write([]byte(strings.ToLower(address)))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func main() {
	pepper := os.Getenv("ANALYTICS_PEPPER")
	if pepper == "" {
		log.Fatal("there is no pepper")
	}
	var visitors []visitor
	position := map[string]int{}
	for {
		var address, page string
		_, err := fmt.Scan(&address, &page)
		if err != nil {
			break
		}
		name := pseudonym(pepper, address)
		i, seen := position[name]
		if !seen {
			i = len(visitors)
			position[name] = i
			visitors = append(visitors, visitor{Name: name})
		}
		visitors[i].Pages = append(visitors[i].Pages, page)
	}
	for i := range visitors {
		visitors[i].Name = fmt.Sprintf("%08x", i+1)
	}
	json.NewEncoder(os.Stdout).Encode(visitors)
}
