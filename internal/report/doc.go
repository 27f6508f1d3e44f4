// Package report writes the results of scan, inspect and paper for people to
// read. Whatever came from a tool goes through package quote on its way out.
//
// It may use bench, corpus and all that those may use.
package report
