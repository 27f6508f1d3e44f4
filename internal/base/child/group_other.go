//go:build !unix

package child

import "os/exec"

func killAsGroup(*exec.Cmd) {}
