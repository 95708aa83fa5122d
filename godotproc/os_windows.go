package godotproc

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

const godotFolder = "Godot"

// crashSignal is a plain kill: Windows has no signal that prints a backtrace.
var crashSignal = os.Kill

func enginePlaces(home string) []string {
	return []string{
		filepath.Join(os.Getenv("LOCALAPPDATA"), `Microsoft\WinGet\Packages\GodotEngine*\Godot_v4*_win64.exe`),
		filepath.Join(os.Getenv("ProgramFiles"), `Godot*\Godot*_win64.exe`),
		filepath.Join(os.Getenv("ProgramFiles(x86)"), `Steam\steamapps\common\Godot Engine\godot*.exe`),
		filepath.Join(home, `Downloads\Godot_v4*\Godot_v4*_win64.exe`),
	}
}

func (h *Home) dataDir() string { return filepath.Join(h.Dir, "AppData") }

func (h *Home) environment() []string { return []string{"APPDATA=" + h.dataDir()} }

// job ends its processes when its last handle closes, as it does when this
// process ends.
var job = sync.OnceValues(func() (windows.Handle, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return handle, err
})

// startTied starts cmd so that it ends with this process.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	release = func() {}
	handle, err := job()
	if err != nil {
		return release, err
	}
	if err := cmd.Start(); err != nil {
		return release, err
	}
	// This fails for a process that has already ended, which needs no tie.
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(cmd.Process.Pid)); err == nil {
		_ = windows.AssignProcessToJobObject(handle, process)
		windows.CloseHandle(process)
	}
	return release, nil
}

func signalGroup(p *os.Process, _ os.Signal) { _ = p.Kill() } // It may just have ended.

// writableMode is always true: Windows marks ordinary folders read-only.
func writableMode(fs.FileMode) bool { return true }

// RemoveAtExit is not supported on Windows.
func (h *Home) RemoveAtExit() error { return errors.ErrUnsupported }
