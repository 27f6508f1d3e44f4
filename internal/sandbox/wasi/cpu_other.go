//go:build !unix

package wasi

import "time"

func limitCPU(time.Duration) {}
