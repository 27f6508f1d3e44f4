// Package detection has the methods behind the detectors of package detect. None
// sees a case's name or label, and none asks which sandbox runs a tool.
//
// It may use sandbox and the folders that sandbox may use, static and dynamic.
package detection
