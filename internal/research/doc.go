// Package research has what only the harness needs: getting cases ready to run,
// other people's scanners, statistics, and the paper's experiments.
//
// It may use guard and all that guard may use.
package research
