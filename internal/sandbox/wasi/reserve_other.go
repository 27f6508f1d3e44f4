//go:build !unix

package wasi

func reserve(uint64) []byte { return nil }

func release([]byte, int) {}
