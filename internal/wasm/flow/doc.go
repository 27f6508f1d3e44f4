// Package flow finds where the data that a tool reads can go, without running it.
//
// # The idea
//
// The package is an interpreter whose values are descriptions. Where a real run
// holds the number 24, this one may hold "some multiple of 8", or "a pointer into
// what this call allocated, which holds the content of API_KEY". One pass over
// the code then stands for every run at once. The method is known as abstract
// interpretation.
//
// Each [Input] that the tool reads gets a bit, and a value has the bits of the
// inputs whose content it carries. Arithmetic, stores and loads pass them on. When
// such a value reaches an [Outlet], as it does in a call that prints, that is a
// [Route]. On the way the analysis notes which constants each input is compared
// with, which tells a search what values are worth trying.
//
// # The steps
//
//  1. Start at the tool's main function, and at Go's initialisers (flow.go).
//  2. Cut each function that is reached into blocks of straight code (blocks.go).
//  3. Run a block on a state, which describes the locals, the operands and the
//     stack in memory (step.go, arithmetic.go, memory.go). Unless a branch's
//     condition is a constant, pass the state to each block that could come next.
//  4. Where paths meet, join their states: make one description that covers both,
//     so that 0 and 8 become "some multiple of 8" (value.go). If that widens the
//     state on entry to a block, run the block again (solve.go). A description can
//     only widen, and soon says "anything", so loops end after a few turns.
//  5. At a call to the tool's own code, do the same for the callee. Each chain of
//     calls gets a copy of the function, a callContext, so that a helper called once
//     with a secret and once without does not confuse the two (call.go). When that
//     would cost too much, use what its other calls were seen to do (summary.go).
//  6. At a call into the language's library, do not read the code. Fetch the
//     arguments (convention.go), and apply the function's model from
//     internal/rules/library.txt (library.go, containers.go). Most models collect
//     all that the arguments lead to (gather.go, style.go, typed.go), add what the
//     function reads (inputs.go), call any of the tool's functions that were passed
//     (callback.go), and put the mixture wherever the function can write (mix.go).
//  7. Record what is seen (notes.go, result.go), and stop when no state widens.
//
// # Large programs
//
// That is too much work for a program like gofmt, most of which never sees a secret.
// So after wholeSteps, each function that reads a variable or a file gets passes of its
// own (focus.go). A pass follows that function, and the calls that are given what it
// read. All other code is the outside, which is taken to print whatever it can get
// at (outside.go), through static variables too (index.go). If a secret got out only by
// that assumption, the next pass also follows the code in question. When not even the
// narrowest pass ends, [Result.Incomplete] says so.
//
// # Memory
//
// Addresses are not known, so memory is divided into objects (object.go): the
// stack, the static data, and one for each call that allocates. An object holds
// cells, each a range of bytes and its value (cells.go). A store to a known place
// on the stack replaces what was there, so the stack is a part of the state
// (stack.go), and frame.go works out where its variables start and end. Any other store
// adds to what the place may hold at any time, and the blocks that read it are run again.
// Where a pointer leads to just one piece of memory, the state also has a snapshot
// of what that holds now, by which an overwritten secret is gone (latest.go, buffers.go).
//
// # Branches on a secret
//
// A length or the result of a comparison carries no content, or almost every tool
// would seem to leak. But a loop that branches on one bit after another can spell
// a secret out, so all that such a loop writes is taken to carry it (loops.go).
//
// docs/reference/static.md lists where these approximations are wrong.
package flow
