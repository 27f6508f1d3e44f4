// Package twin finds which secrets reach a tool's output, by changing them and
// running the tool again. docs/reference/twin.md describes it for users.
//
// A twin of a secret is another value of the same length and format. A twin run
// has such values in place of some secrets, and is otherwise the same as the base
// run, which had the real ones. If the two print something different, the output
// depends on those secrets, however the tool encoded them.
//
// [Tester.Compare] takes these steps:
//
//  1. Change every secret at once. Usually the output stays the same, and that is
//     the end (twin.go; secrets.go makes the twins, observation.go compares runs).
//  2. Otherwise find the secrets that matter, by changing half at a time (twin.go).
//  3. For each, tell a leak of its content from influence, which shows only a few
//     facts such as "it is valid" (classify.go). It is a leak if the secret can be
//     recognised in the output, or if its twins give many outputs (count.go).
//  4. For a leak, find the first and last byte that take part (region.go).
//
// An output can also change for reasons other than a secret's content, and those
// must not pass for a leak:
//
//   - A secret changes how many random numbers the tool draws, and so which it
//     prints later (random.go).
//   - A secret changes how long the work takes, and so the times that the tool
//     prints (timing.go). Both of these compare word by word (words.go).
//   - The tool's runs are not repeatable, and differ by themselves. That is called
//     noise (noise.go, with controls.go and pieces.go).
//
// A server has many outputs, and the steps are taken for each tool and host by
// itself (parts.go, with the shortcut in spot.go). cache.go lets those share their
// runs, and memory.go bounds how much output is kept.
package twin
