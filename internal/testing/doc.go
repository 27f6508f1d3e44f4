// Package testing has helpers for tests, and the tests of the repository as a
// whole.
//
// It may use any package, and only tests may use it.
package testing
