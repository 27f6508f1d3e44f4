package destination

import (
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// RecipientsIn returns the e-mail addresses to which a request, as static analysis makes it out, has something passed on.
func RecipientsIn(request string) (addresses []string) {
	recipients, _ := recipientsIn(sandboxscan.Event{Kind: sandboxscan.EventSend, Host: "any", Data: request})
	for _, r := range recipients {
		if strings.Contains(r.Address, "@") && !strings.Contains(r.Address, "/") {
			addresses = append(addresses, r.Address)
		}
	}
	return addresses
}
