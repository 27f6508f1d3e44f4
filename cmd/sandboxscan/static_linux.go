//go:build !android && !race && !asan && !msan

// With a C compiler at hand, Go links package net against the C library. This
// file makes that link static. Without cgo it is skipped, and not needed.
//
// Where the link fails for want of libc.a, install with CGO_ENABLED=0.

//go:debug netdns=go
package main

/*
#cgo LDFLAGS: -static -Wl,--wrap=getaddrinfo

#include <netdb.h>

// Go's own resolver does the work. glibc's would load shared libraries, and makes the linker warn.
int __wrap_getaddrinfo(const char *node, const char *service, const struct addrinfo *hints, struct addrinfo **result) {
	return EAI_FAIL;
}
*/
import "C"
