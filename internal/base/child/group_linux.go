package child

import "syscall"

// groupOfItsOwn also has the kernel end the program if we are killed.
func groupOfItsOwn() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
