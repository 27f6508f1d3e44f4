//go:build !unix

package wasi

import "time"

func reserve(uint64) []byte { return nil }

func release([]byte, int) {}

func limitCPU(time.Duration) {}
