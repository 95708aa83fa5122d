package editors

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"time"
)

func isRunning(e Editor, _ time.Time) bool {
	started := startOf(e.PID)
	return started != "" && (e.Started == "" || e.Started == started)
}

// startOf returns the tick on which a process started, or "" if it has ended.
func startOf(pid int) string {
	const state, startTime = 0, 19 // Counted from the field after the name.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime || fields[state] == "Z" {
		return ""
	}
	return fields[startTime]
}
