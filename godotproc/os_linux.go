package godotproc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

const godotFolder = "godot"

func enginePlaces(home string) []string {
	return []string{
		home + "/.local/bin/godot", "/snap/bin/godot4", "/opt/[Gg]odot*/Godot_v4*",
		home + "/Applications/Godot_v4*", home + "/Downloads/Godot_v4*",
	}
}

func (h *Home) dataDir() string { return filepath.Join(h.Dir, "data") }

// environment leaves the cache folder alone, which keeps the graphics driver's
// compiled shaders warm.
func (h *Home) environment() []string {
	return []string{
		"XDG_DATA_HOME=" + h.dataDir(), "XDG_CONFIG_HOME=" + filepath.Join(h.Dir, "config"),
		"PATH=" + filepath.Join(h.Dir, "bin") + ":" + os.Getenv("PATH"), "DBUS_SESSION_BUS_ADDRESS=disabled:",
	}
}

// furnish puts a program that does nothing in place of each one by which the
// engine opens a link or shows an alert.
func (h *Home) furnish() error {
	bin := filepath.Join(h.Dir, "bin")
	err := os.Mkdir(bin, 0o700)
	for _, name := range []string{"xdg-open", "zenity", "kdialog", "xmessage"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"), 0o700))
	}
	return err
}

// startTied starts cmd so that it ends with this process. The kernel sends that
// signal when the starting thread ends, so the calling goroutine keeps its
// thread until release.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	runtime.LockOSThread()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	}
	cmd.SysProcAttr.Setpgid = true
	return runtime.UnlockOSThread, cmd.Start()
}

// forbidCoreDump keeps a crash that we cause from leaving a core file.
func forbidCoreDump(p *os.Process) {
	_ = unix.Prlimit(p.Pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) // At worst, the file is written.
}
