package stagehand_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestWatchKeepsCountsAndArguments(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief)
	started := game.Find("name:Main").Watch("started")
	start := game.Find("name:Start").Click().Click()
	started.Expect().ToHaveCount(2)
	started.Expect().ToHaveSeen(1, start)
	started.Expect().Not().Within(time.Second).ToHaveSeen(2)
	events := started.Events()
	require.Len(t, events, 2)
	assert.Equal(t, 4, events[0].Frame)
	assert.EqualValues(t, 1, events[0].Args[0].Int())
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:Main").Watch("started").Expect().ToHaveCount(1) }, "there have been 0 events")
}

func TestSoundsAndAnimations(t *testing.T) {
	t.Parallel()
	game := headless(t, "devices", brief)
	main, sounds, animations := game.Find("name:Main"), game.WatchSounds(), game.WatchAnimations()
	game.Expect().ToPlaySound("beep.wav", func() { main.Call("beep", 1) })
	game.Expect().Not().Throughout(100*time.Millisecond).ToPlaySound("beep.wav", nil)
	main.Expect().ToPlaySound("Beeper", func() { main.Call("beep", 1) })
	assert.Equal(t, 2, sounds.Count())
	fails(t, game, ErrAssertion, func(g *Game) {
		g.Expect().ToPlaySound("boop.wav", func() { main.Call("beep", 1) })
	}, "res://sounds/beep.wav")

	main.Expect().ToPlayAnimation("fade", func() { main.Call("animate") })
	animations.Expect().ToHaveSeen("run")
	animations.Expect().Throughout(time.Second).ToHaveCount(2)
}

func TestLogPauseAndScene(t *testing.T) {
	t.Parallel()
	for _, opts := range [][]Option{{brief}, {brief, AsOldEngine()}} {
		game := headless(t, "menu", opts...)
		game.Eval(`get_tree().create_timer(0.1).timeout.connect(func(): print("level ", 2))`)
		game.Expect().ToHaveLogged(`^level \d$`)
		assert.Equal(t, 8, game.Frame())
		assert.Equal(t, []string{"level 2"}, game.Log())
		fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToHaveLogged("level 3") }, "level 2")

		game.Expect().Not().ToBePaused()
		game.Eval(`get_tree().set("paused", true)`)
		game.Expect().ToBePaused()
		assert.True(t, game.Paused())
		game.Eval(`get_tree().change_scene_to_file("res://other.tscn")`)
		game.Expect().ToHaveScene("other.tscn")
		assert.Equal(t, "res://other.tscn", game.Scene())
	}
}
