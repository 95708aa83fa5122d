package stagehand_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestAStoppedGameBlocksNeitherInfoNorClose(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"launched", "attached"} {
		for _, doing := range []string{"idle", "in a call", "sending"} {
			t.Run(how+" "+doing, func(t *testing.T) {
				t.Parallel()
				var in *Instance
				if how == "attached" {
					game := listening(t, godotproc.Headless)
					in = connect(t, game.addr, HangTimeout(time.Hour))
					defer func() { assert.True(t, game.isRunning()) }()
				} else {
					var err error
					in, err = Start(t.Context(), fixtures+"/attach", Headless(), HangTimeout(time.Hour))
					require.NoError(t, err)
				}
				require.NoError(t, syscall.Kill(in.Info().PID, syscall.SIGSTOP))
				done := make(chan error, 1)
				if doing != "idle" {
					size, began := map[string]int{"in a call": 1, "sending": 15 << 20}[doing], make(chan bool)
					go func() { done <- in.Try(t.Context(), func(g *Game) { g.Send(size, func() { close(began) }) }) }()
					<-began
					time.Sleep(300 * time.Millisecond) // An earlier Close would have less to cut short.
				}
				assert.Equal(t, "connected", in.Info().State)
				began := time.Now()
				assert.NoError(t, in.Close())
				assert.Less(t, time.Since(began), 9*time.Second, "a game that does answer gets ten seconds to quit")
				assert.Equal(t, "disconnected", in.Info().State)
				if doing != "idle" {
					assert.Equal(t, ErrCanceled, (<-done).(*Error).Kind)
				}
			})
		}
	}
}

func TestAPersonPlaysAnAttachedGameToo(t *testing.T) {
	t.Parallel()
	play(t, connect(t, listening(t, godotproc.Private, unsafe).addr), func(g *Game, main *Locator) {
		env := os.Environ()
		for _, name := range []string{"DISPLAY", "XAUTHORITY"} {
			env = append(env, name+"="+g.Eval(`OS.get_environment("`+name+`")`).String())
		}
		person := func(args ...string) string {
			cmd := exec.Command("xdotool", args...)
			cmd.Env = env
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
			return string(out)
		}
		person("mousemove", "900", "700")
		g.Find("text:Go").Click()
		g.Step(1)
		assert.Contains(t, person("getmouselocation"), "x:900 y:700", "a pointer that was elsewhere is put back")

		person("mousemove", "200", "40", "click", "1")
		main.Expect().ToHaveProperty("other_clicks", 1)
		person("keydown", "a")
		main.Expect().ToSatisfy(`"A" in held`)
		person("keyup", "a")

		// The window then hears nothing of the real pointer, as under another window.
		person("mousemove", "900", "700")
		g.Find("/root").Set("mouse_passthrough", true)
		g.Step(5).Find("text:Go").Click()
		main.Expect().ToHaveProperty("clicks", 2)
	})
}
