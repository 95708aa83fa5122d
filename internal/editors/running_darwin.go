package editors

import (
	"time"

	"golang.org/x/sys/unix"
)

// A process that started after the file was written only has the editor's id.
func isRunning(e Editor, written time.Time) bool {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", e.PID)
	return err == nil && info.Proc.P_stat != zombie && !time.Unix(info.Proc.P_starttime.Unix()).After(written)
}
