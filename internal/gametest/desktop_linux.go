package gametest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Desktop starts an X server that stands for a person's screen, and returns its DISPLAY.
func Desktop(t testing.TB) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24")
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	ready, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(ready).ReadString('\n')
	require.NoError(t, err)
	return ":" + strings.TrimSpace(number)
}

// PlayByHand sends real X input to the window that is recording, once there is
// one. Each command is xdotool's, and "to x y" in front moves the pointer within
// the window. It returns at once, with a function that waits for the last command.
func PlayByHand(t testing.TB, display string, commands ...string) (wait func()) {
	const window = "--name recording;.F10"
	var playing sync.WaitGroup
	playing.Go(func() {
		for _, command := range append([]string{"search --sync " + window + " windowfocus --sync"}, commands...) {
			if rest, found := strings.CutPrefix(command, "to "); found {
				command = "search " + window + " mousemove --window %1 " + rest
			}
			xdotool := exec.CommandContext(t.Context(), "xdotool", strings.Fields(command)...)
			xdotool.Env = append(os.Environ(), "DISPLAY="+display)
			if output, err := xdotool.CombinedOutput(); t.Context().Err() != nil || !assert.NoError(t, err, "%s: %s", command, output) {
				return
			}
		}
	})
	t.Cleanup(playing.Wait)
	return playing.Wait
}
