// Package world makes the worlds that tools run in, and varies them.
//
// It may use base, rules, text and wasm.
package world
