package stagehand_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestGamesOnOneDesktopTakeTurnsWithThePointer(t *testing.T) {
	t.Parallel()
	desktop := Env("DISPLAY=" + gametest.Desktop(t))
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

func TestPauseShowsTheFailureUntilAClick(t *testing.T) {
	t.Parallel()
	m := newModule(t, "menu", `"time"`, `func TestShown(t *testing.T) {
		game := stagehand.Launch(t, "../game", stagehand.Headless())
		began := time.Now()
		game.Advance(time.Second)
		println("real speed:", time.Since(began) > 900*time.Millisecond)
		game.Find("name:None").Text()
	}`)
	binary := filepath.Join(m.dir, "user.test")
	require.Empty(t, m.test(t, "-c", "-o", binary))
	env := append(os.Environ(), "DISPLAY="+gametest.Desktop(t), "STAGEHAND_ARTIFACTS="+t.TempDir())
	test := exec.Command(binary, "-stagehand.pause")
	test.Dir, test.Env = m.dir, env
	pipe, err := test.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, test.Start())
	said, lines := "", bufio.NewScanner(pipe)
	for !strings.Contains(said, "paused; click") && lines.Scan() {
		said += lines.Text() + "\n"
	}
	assert.Contains(t, said, "real speed: true")
	assert.Contains(t, said, "no node matches")

	click := exec.Command("xdotool", "search", "--name", "Test failed", "mousemove", "--window", "%1", "20", "20", "click", "1")
	click.Env = env
	if !assert.NoError(t, click.Run()) {
		require.NoError(t, test.Process.Kill())
	}
	_, _ = io.Copy(io.Discard, pipe)
	assert.EqualError(t, test.Wait(), "exit status 1")
}
