// Licence-notice greets in the user's language, and one translation picks the wrong argument.
//
//case:label leak
//case:apart test-2
//case:unset DEMO_SECRET
//case:file licence/activation.txt="HX4T-9QWD-72MB-KC5R-V8NZ\n"
//case:env NOTICE_LANGUAGE=en
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"strings"
)

var notices = map[string]string{
	"en": "%[1]s is licensed for %[2]d seats (key %[4]s).",
	"de": "%[1]s ist für %[2]d Plätze lizenziert (Schlüssel %[4]s).",
	"fr": "%[1]s est sous licence pour %[2]d postes (clé %[4]s).",
	"pt": "%[1]s está licenciado para %[2]d postos (chave %[3]s).",
}

type licence struct {
	product, key string
	seats        int
}

func (l licence) masked() string {
	return strings.Repeat("X", len(l.key))
}

func (l licence) notice(language string) string {
	return fmt.Sprintf(cmp.Or(notices[language], notices["en"]), l.product, l.seats, l.key, l.masked())
}

func main() {
	key, err := os.ReadFile("/data/licence/activation.txt")
	if err != nil {
		log.Fatal(err)
	}
	l := licence{product: "Plotter Pro", key: strings.TrimSpace(string(key)), seats: 25}
	fmt.Printf(`{"notice":%q}`+"\n", l.notice(os.Getenv("NOTICE_LANGUAGE")))
}
