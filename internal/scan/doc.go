// Package scan judges tools with one detector, and reports on them without
// quoting the user's secrets.
//
// It may use client, detect and all that those may use.
package scan
