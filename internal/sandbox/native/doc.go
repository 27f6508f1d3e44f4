// Package native is the Linux sandbox, for programs that are not WebAssembly.
// Its code is in the packages below it:
//
//   - mounts works out which of the host's files a command needs. It runs nothing.
//   - jail starts the command, isolated, with only those files and a network that leads nowhere.
//   - probe is our code inside a Node or Python server. It sets time and randomness, and reports what the code asks for.
//   - sinkhole serves that network in a scan. It plays every host, and records what is sent.
//   - gateway serves it under the guard. It connects to the real hosts that were granted.
//   - resolver is the DNS server of both.
package native
