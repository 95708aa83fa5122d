package editors

import (
	"time"

	"golang.org/x/sys/windows"
)

// A process that started after the file was written only has the editor's id.
func isRunning(e Editor, written time.Time) bool {
	const stillActive = 259
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(e.PID))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process)
	var code uint32
	var created, exited, kernel, user windows.Filetime
	return windows.GetExitCodeProcess(process, &code) == nil && code == stillActive &&
		windows.GetProcessTimes(process, &created, &exited, &kernel, &user) == nil && !time.Unix(0, created.Nanoseconds()).After(written)
}
