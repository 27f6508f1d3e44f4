// Package meter rewrites a module so that it counts the work that it does, and
// records which of its code ran.
//
// wazero cannot count instructions, and its way of interrupting a module slows
// that many times over. So the counting is written into the module itself, which
// also makes the count the same on every machine and in both of wazero's engines.
//
// # Fuel
//
// Work is measured in fuel, at one unit for most instructions. The module gets a
// new global, the tank. Its code subtracts what it spends from the tank, and calls
// the host's [Refuel] when it finds the tank below zero. The host hands out fuel a
// little at a time. That gives it regular chances to stop the run, and lets Go's
// garbage collector interrupt compiled code.
//
// A subtraction at every instruction would be far too slow. But what straight code
// costs is known beforehand, so the rewriter adds it up as a debt, and writes code
// to pay only where it must (fuel.go):
//
//   - Before a call or a return, all is paid. A call of a leaf, which calls nothing, is no reason to.
//   - Where paths meet, they must owe the same. The first path to reach a label
//     fixes the debt there, and each other path pays the difference as it branches.
//     If the first arm of an if owes 5 and the second 8, the second pays 3, and the
//     code after them starts with a debt of 5. If the second owed 2 it would get 3 back.
//   - The start of a loop is such a label, so a turn mostly pays once, as it branches back.
//
// Paying and checking are separate. Code can run for long only by looping or calling,
// so the tank is checked on each branch back to a loop, at the start of each function but
// a leaf, and in long code after every maxUnchecked units. A copy or a fill pays for its
// length, which is known only at run time, and checks before it starts.
//
// A br_table cannot pay a different sum for each of its labels, or check for just one. If one
// would have to, the function is rewritten again, with all paid before each label and a check at each loop's start.
//
// Go's jumps all go through a br_table, which would give every label one debt, and every
// jump a payment. So we follow them (jumps.go). The count is exact but where a goroutine
// goes on in a function, which is charged as if the code before that place had led there.
//
// # Coverage
//
// A probe is three instructions that set an entry in a table which we add
// (probes.go). Each function has one at its start. With [WithCoverage], so does each
// stretch of the tool's own code, from one branch or label to the next. After a run
// the host reads the table through a function that we add too. Knowing which
// functions ran, it can compile a module that has only those (partial.go). There the
// others call the host, which runs them in a second, interpreted instance (shared.go).
//
// # Less to compile
//
// wazero checks the bounds of nearly every load and store, in some sixty bytes of machine code.
// It leaves a check out if it has made one of the same address with a larger offset. So where
// straight code uses addresses that differ by constants (straight.go), we have all count from the
// lowest, and load the last byte first (bounds.go). If that traps, the code as given would have
// trapped too, before it could branch or call. Only its memory would differ, which nothing reads then.
//
// # The rewriting
//
// [Rewrite] copies the sections and appends our types, imports, globals, table and
// exports (meter.go), and copies each function with the meter and the probes in it
// (code.go). Imports are numbered before the module's own functions, so every
// reference to one of those is moved up. All else that we add is numbered last, and
// [wasm.Scanner] refuses code that names something which the module did not have. So
// a tool cannot reach the tank or the probes. data.go merges data segments to make a
// run start sooner, and stored.go encodes the result for the cache.
package meter
