//go:build unix

package godotproc

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// crashSignal makes Godot's crash handler print the script's backtrace.
const crashSignal = syscall.SIGSEGV

// signalGroup also reaches an engine that a wrapper script started.
func signalGroup(p *os.Process, signal os.Signal) {
	if signal == crashSignal {
		forbidCoreDump(p)
	}
	_ = syscall.Kill(-p.Pid, signal.(syscall.Signal)) // It may just have ended.
}

func writableMode(mode fs.FileMode) bool { return mode&0o222 != 0 }

// RemoveAtExit has the home removed even if this process ends without closing it.
func (h *Home) RemoveAtExit() error {
	janitor := exec.Command("/bin/sh", "-c", `read -r _; exec rm -rf -- "$0" "$1"`, h.Dir, h.lock.Path())
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl+C must not reach it.
	pipe, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err == nil {
		h.dismiss = func() {
			pipe.Close()
			_ = janitor.Wait() // Close reports on the removal.
		}
	}
	return err
}
