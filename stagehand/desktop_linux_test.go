package stagehand_test

import (
	"bufio"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// newDesktop starts an X server that stands for the user's own screen.
func newDesktop(t *testing.T) Option {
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
	return Env("DISPLAY=:" + strings.TrimSpace(number))
}

func TestGamesOnOneDesktopTakeTurnsWithThePointer(t *testing.T) {
	t.Parallel()
	desktop := newDesktop(t)
	games := []*Game{drawn(t, "clicks", OnDesktop(), desktop), drawn(t, "clicks", OnDesktop(), desktop)}
	const pointer = "DisplayServer.mouse_get_position()"
	before := games[0].Eval(pointer).Vector2()
	var playing sync.WaitGroup
	for i, game := range games {
		playing.Go(func() {
			want := Vector2{X: float64(50 + 100*i), Y: 40}
			for range 50 {
				assert.Equal(t, want, game.ClickAt(want.X, want.Y).Find("name:Main").Get("polled").Vector2())
			}
		})
	}
	playing.Wait()
	assert.Equal(t, before, games[0].Eval(pointer).Vector2())
	games[0].Expect().ToSatisfy("DisplayServer.window_get_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS)")
}
