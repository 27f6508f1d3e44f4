// Package rules holds the lists that detectors and worlds go by. Each is a text file in
// this folder, whose first lines give its format. findings.go has the severity of each rule.
//
// It may use base.
package rules
