package stagehand_test

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// processesWith lists the processes whose environment holds this variable.
func processesWith(variable string) (found []string) {
	all, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range all {
		if env, _ := os.ReadFile(path); bytes.Contains(env, []byte(variable+"\x00")) {
			found = append(found, path)
		}
	}
	return found
}

func TestNothingOutlivesTheTestProcess(t *testing.T) {
	m := newModule(t, "faults", `"time"`, `
	func TestStuck(t *testing.T) {
		main := stagehand.Launch(t, "../game", stagehand.HangTimeout(time.Hour)).Find("name:Main")
		println("playing")
		main.Call("endless_loop")
	}
	func TestAsleep(t *testing.T) {
		stagehand.Launch(t, "../game")
		println("playing")
		time.Sleep(time.Hour)
	}`)
	binary := filepath.Join(m.dir, "user.test")
	require.Empty(t, m.test(t, "-c", "-o", binary))
	// A wrapper that stays between the test and the engine, as a launcher would.
	wrapper := filepath.Join(t.TempDir(), "godot")
	write(t, wrapper, "#!/bin/sh\n"+enginePath(t)+" \"$@\"\nexit $?\n")

	for name, tc := range map[string]struct {
		args, env []string
		signal    os.Signal
		prints    string
	}{
		"kill":            {signal: syscall.SIGKILL},
		"kill, wrapped":   {signal: syscall.SIGKILL, env: []string{"GODOT_BIN=" + wrapper}},
		"Ctrl-C":          {signal: syscall.SIGINT},
		"timeout, stuck":  {args: []string{"-test.timeout=12s"}, prints: "stuck in endless_loop (res://main.gd:65)"},
		"timeout, asleep": {args: []string{"-test.timeout=8s", "-test.run=Asleep"}, prints: "test timed out"},
	} {
		t.Run(name, func(t *testing.T) {
			temp := t.TempDir()
			cmd := exec.Command(binary, append([]string{"-test.run=Stuck"}, tc.args...)...)
			cmd.Dir, cmd.Env = m.dir, append(append(os.Environ(), "TMPDIR="+temp), tc.env...)
			pipe, err := cmd.StdoutPipe()
			require.NoError(t, err)
			cmd.Stderr = cmd.Stdout
			require.NoError(t, cmd.Start())
			var output strings.Builder
			for lines := bufio.NewScanner(pipe); lines.Scan(); {
				if output.WriteString(lines.Text() + "\n"); lines.Text() == "playing" {
					assert.GreaterOrEqual(t, len(processesWith("TMPDIR="+temp)), 3, "the test, the engine and Xvfb")
					if tc.signal != nil {
						require.NoError(t, cmd.Process.Signal(tc.signal))
					}
				}
			}
			require.Error(t, cmd.Wait())
			assert.Contains(t, output.String(), "playing\n")
			assert.Contains(t, output.String(), tc.prints)
			assert.Eventually(t, func() bool { return len(processesWith("TMPDIR="+temp)) == 0 }, 2*time.Second, 20*time.Millisecond)

			t.Setenv("TMPDIR", temp)
			home, err := godotproc.NewHome()
			require.NoError(t, err)
			require.NoError(t, home.Close())
			left, err := filepath.Glob(filepath.Join(temp, "stagehand*"))
			require.NoError(t, err)
			assert.Empty(t, left, "the next launch removes stale folders")
		})
	}
}
