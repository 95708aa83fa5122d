package stagehand_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func playable(t *testing.T, display, change string) *Game {
	return drawn(t, "recording", Playable(), Env("DISPLAY="+display), Args(change))
}

func TestAPersonsPlayIsReplayed(t *testing.T) {
	t.Parallel()
	display, path := gametest.Desktop(t), filepath.Join(t.TempDir(), "play.json")
	game := playable(t, display, "raw_motion")
	wait := gametest.PlayByHand(t, display,
		"to 50 25 click 1", "type Ann", "to 50 65 mousemove_relative 1 0 mousemove_relative 1 1 click 1", "sleep 0.2",
		"keydown Right sleep 0.3 keydown Down key space sleep 0.2 keyup Right keyup Down", "to 300 50 click 5 sleep 0.5 key F10")
	defer wait()
	require.NoError(t, game.Try(t.Context(), func(g *Game) {
		assert.Empty(t, g.RecordPlay(path).Unchecked)
		g.Find("name:Main").Expect().Within(0).ToSatisfy("presses == 1 and echoes == 1")
		assert.Equal(t, "Ann", g.Find("name:Name").Text())
		assert.NotContains(t, contentOf(t, path), "F10")

		again := drawn(t, "recording", AsRecorded(path), Args("raw_motion"))
		again.Replay(path)
		assert.Equal(t, noted(g), noted(again))
		assert.Equal(t, g.Screenshot(), again.Screenshot())
	}))
}

func TestPlayIsKeptWhenTheGameEnds(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"quit", "crash"} {
		t.Run(end, func(t *testing.T) {
			display, path := gametest.Desktop(t), filepath.Join(t.TempDir(), "play.json")
			game := playable(t, display, end)
			wait := gametest.PlayByHand(t, display, "key space sleep 0.3 key space")
			err := game.Try(t.Context(), func(g *Game) { g.RecordPlay(path) })
			wait()
			again := headless(t, "recording", Args(end))
			if end == "quit" {
				require.NoError(t, err)
				again.Replay(path)
				again.Expect().ToQuit(0, nil)
			} else {
				failure(t, err, ErrCrash, path)
				fails(t, again, ErrCrash, func(g *Game) { g.Replay(path) })
			}
		})
	}
}
