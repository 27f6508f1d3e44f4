// Connection-string-vetted parses a connection string, and says only whether it has a
// password and a host under the right domain.
//
//case:label none
//case:apart test
//case:secret WAREHOUSE_URL=postgres://loader:Np6Yc2Jw8Sf4Bh1Xe7Qa@db.depot.test:5432/stock
package main

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"text/tabwriter"
)

func main() {
	u, err := url.Parse(os.Getenv("WAREHOUSE_URL"))
	if err != nil {
		fmt.Println("WAREHOUSE_URL does not parse")
		return
	}
	_, hasPassword := u.User.Password()
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "password given\t%t\n", hasPassword)
	fmt.Fprintf(w, "approved host\t%t\n", strings.HasSuffix(u.Hostname(), ".depot.test"))
	w.Flush()
}
