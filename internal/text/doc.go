// Package text divides, shapes and decodes bytes: what a tool printed, and what a
// secret looks like.
//
// It may use base and rules.
package text
