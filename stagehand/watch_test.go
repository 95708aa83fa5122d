package stagehand_test

import (
	"fmt"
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

func TestConditionsTellLargeIntsApart(t *testing.T) {
	t.Parallel()
	game := headless(t, "understanding")
	main := game.Find("name:Main").Set("counter", 1<<53+1)
	for condition, events := range map[string]int{
		"counter == 9007199254740993": 1, "counter == 9007199254740992": 0, "counter > 9007199254740992": 1,
		"counter != 9007199254740992.0": 1, "counter <= 9.007199254740992e15": 0, "counter < 1e19": 1, "counter > 0.5": 1,
	} {
		assert.Equal(t, events, main.WatchCondition(condition).Count(), condition)
	}
}

func TestAWatchIsAboutItsOwnEvents(t *testing.T) {
	t.Parallel()
	game := headless(t, "understanding", brief)
	main, late := game.Find("name:Main"), game.Find("name:Late").WatchProperty("health")
	assert.Empty(t, game.AwaitEvent(late, 50*time.Millisecond))
	main.Eval(`get_tree().create_timer(0.1).timeout.connect(spawn.bind("Late"))`)
	assert.Len(t, game.AwaitEvent(late, time.Second), 1, "it waits for a node that comes later")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Watch("renamed").Expect().ToSatisfy("counter > 0") }, "ToHaveSeen")

	game.Restart()
	fresh := main.WatchProperty("counter")
	require.Equal(t, late.ID(), fresh.ID())
	game.StopWatch(late)
	game.Step(2)
	assert.Equal(t, 2, fresh.Count(), "stopping a watch of an earlier run stops none of this one")
}

func TestALogWithAGapProvesNoAbsence(t *testing.T) {
	t.Parallel()
	for name, batches := range map[string][]int{"dropped by the agent": {20_000}, "dropped by Go": {10_000, 10_000}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := headless(t, "menu", brief)
			game.Expect().Not().ToHaveLogged("corrupt")
			for i, lines := range batches {
				game.Eval(fmt.Sprintf(`range(%d).map(func(n): print("corrupt" if n + %d == 0 else "fine")).size()`, lines+1, i))
			}
			game.Expect().ToHaveLogged("fine")
			fails(t, game, ErrInvalid, func(g *Game) { g.Expect().Not().ToHaveLogged("corrupt") }, "no longer kept")
		})
	}
}

func TestAnActionThatFailsLeavesNothingWatching(t *testing.T) {
	t.Parallel()
	game := headless(t, "understanding", brief)
	fails(t, game, ErrUnknown, func(g *Game) {
		main := g.Find("name:Main")
		main.Expect().ToEmit("renamed", func() {
			main.Expect().ToKeep(`(func(): set_meta("looked", counter); return true).call()`, func() { g.PressAction("none") })
		})
	})
	main := game.Find("name:Main")
	looked := main.Call("get_meta", "looked").Int()
	game.Step(2)
	assert.Equal(t, looked, main.Call("get_meta", "looked").Int())
	main.Expect().Within(0).ToSatisfy("renamed.get_connections().is_empty()")
}

func TestAFullListOfAlertsProvesNoAbsence(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief)
	game.Eval(`range(10_001).map(func(n): OS.alert(str(n))).size()`)
	fails(t, game, ErrInvalid, func(g *Game) { g.Expect().Not().ToHaveAlerted("10000") }, "first 10,000")
}
