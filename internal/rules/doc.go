// Package rules holds the lists that detectors and worlds go by. Each is a text file in
// this folder, whose first lines give its format.
//
// It may use base.
package rules
