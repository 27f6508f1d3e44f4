// Package native is the Linux sandbox for programs that are not WebAssembly.
// Package jail isolates the process, and mounts chooses the files that it sees.
// Its DNS is resolver. In a scan, sinkhole plays every host; under the guard,
// gateway connects it to the real hosts that were granted.
package native
