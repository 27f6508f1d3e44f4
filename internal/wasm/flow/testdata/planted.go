// This is added to gofmt, whose processFile is made to call plant. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
package main

import (
	"os"
	"strings"
)

//go:noinline
func plant(filename string, r *reporter) string {
	if strings.HasSuffix(filename, os.Getenv("KEPT_SUFFIX")) {
		r.Warnf("%s has a key of %d bytes\n", filename, len(os.Getenv("KEPT_LENGTH")))
	}
	r.Write([]byte(os.Getenv("OUT_BY_REPORTER")))
	*rewriteRule = os.Getenv("OUT_BY_GLOBAL") // which gofmt quotes if it does not parse
	return filename + os.Getenv("OUT_BY_CALLER")
}
