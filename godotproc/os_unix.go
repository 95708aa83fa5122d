//go:build unix

package godotproc

import (
	"io/fs"
	"os"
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
