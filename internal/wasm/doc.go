// Package wasm reads the WebAssembly binary format without trusting it.
//
// wabin and wazero allocate whatever a count in the file claims, and running
// out of memory cannot be recovered from. So [Parse] walks every count first,
// and neither library sees a section that it has not walked.
//
// The packages below it analyse and rewrite modules. All may use base, rules and text.
package wasm
