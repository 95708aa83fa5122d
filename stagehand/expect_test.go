package stagehand_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/sebdah/goldie/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestAWaitStopsOnTheExactFrame(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	main := game.Find("name:Main")
	main.Expect().ToHaveProperty("frames", 100)
	assert.Equal(t, 100, game.Frame())
	main.Expect().ToSatisfy("frames == 100")
	main.Expect().Within(time.Second).ToSatisfy("frames == 160")
	main.Expect().Throughout(time.Second).ToSatisfy("frames <= 220")
	assert.Equal(t, 220, game.Frame())
	fails(t, game, ErrAssertion, func(g *Game) {
		g.Find("name:Main").Expect().Throughout(time.Second).ToSatisfy("frames != 250")
	}, "true for 30, then false", "frames is the int 250")
	failed := fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:Main").Expect().Within(0).ToSatisfy("frames == 251") })
	assert.Zero(t, failed.Frames)
	main.Expect().Within(time.Second).Throughout(time.Second).ToSatisfy("frames >= 260")
	assert.Equal(t, 320, game.Frame())
}

func TestAssertionsHoldAndFail(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief)
	game.Find("name:Sound").Click()
	for _, tc := range []struct {
		holds, fails string
		assert       func(*Expectation)
	}{
		{"name:OldStart", "name:None", (*Expectation).ToExist},
		{"name:Start", "name:OldStart", (*Expectation).ToBeVisible},
		{"name:None", "name:Start", (*Expectation).ToBeHidden},
		{"name:Start", "name:Load", (*Expectation).ToBeEnabled},
		{"name:Sound", "name:Start", (*Expectation).ToBeFocused},
		{"text:Back", "text:Load", func(e *Expectation) { e.ToHaveCount(2) }},
		{"name:Start", "name:Restart", func(e *Expectation) { e.ToHaveText("Start") }},
		{"name:Restart", "name:Start", func(e *Expectation) { e.ToContainText("start") }},
		{"name:Load", "name:Start", func(e *Expectation) { e.ToHaveProperty("disabled", true) }},
		{"name:Load", "name:Start", func(e *Expectation) { e.ToSatisfy("disabled") }},
	} {
		tc.assert(game.Find(tc.holds).Expect())
		tc.assert(game.Find(tc.fails).Expect().Not())
		assert.Error(t, game.Try(t.Context(), func(g *Game) { tc.assert(g.Find(tc.fails).Expect()) }), tc.fails)
		assert.Error(t, game.Try(t.Context(), func(g *Game) { tc.assert(g.Find(tc.holds).Expect().Not()) }), tc.holds)
	}
	game.Find("name:Sound").Expect().ToBeChecked()
	game.Find("name:Sound").Click().Expect().Not().ToBeChecked()
}

func TestAnAssertionThatCheckedNothingFails(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief)
	fails(t, game, ErrNotFound, func(g *Game) { g.Find("name:None").Expect().Not().ToHaveText("x") })
	fails(t, game, ErrUnknown, func(g *Game) { g.Find("name:Main").Expect().Not().ToHaveProperty("frame", 1) }, `"frames"`)
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Expect().ToSatisfy("is_inside_tree") }, "must give a bool")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Start").Expect().Not().ToBeChecked() }, "cannot be checked")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Expect().Not().ToHaveText("x") }, "no text")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Expect().Not().ToHaveProperty("starts", "0") }, "never equals")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Start").Expect().Not().ToHaveCount(-1) }, "negative")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Start").Expect().Not().ToBeNear(Vector2{}, -1) }, "negative")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Start").Expect().Not().ToBeNear(Vector2{X: math.NaN()}, 1) }, "finite")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Expect().ToKeep("frams > 0", func() {}) }, "does not compile", `"frames"`)
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("%Score").Set("self_modulate.a", 0).Expect().ToBeVisible() })
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:Boss").Set("self_modulate.a", 0).Expect().ToBeHidden() })
	fails(t, game, ErrInvalid, func(g *Game) { g.Expect().ToBeVisible() }, "start it with Find")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Expect().Not() }, "never finished", "expect_test.go:")

	unfinished := spyOn(t, func(t testing.TB) { game.For(t).Expect() })
	assert.Contains(t, unfinished.message(), "never finished")
}

func TestToHavePropertyUsesGoCmp(t *testing.T) {
	t.Parallel()
	game := headless(t, "values", Timeout(0))
	type stats struct {
		MaxHealth int
		Tags      []string
		Spawn     Vector2
	}
	main := game.Find("name:Main").Set("position", Vector2{X: 0.1, Y: 300.2})
	main.Expect().ToHaveProperty("position", Vector2{X: 0.1, Y: 300.2})
	main.Expect().ToHaveProperty("position.y", 300, cmpopts.EquateApprox(0, 0.5))
	main.Expect().ToHaveProperty("stats", stats{10, []string{"a", "b"}, Vector2{X: 1, Y: 2}})
	main.Set("real", 16777216).Expect().Not().ToHaveProperty("real", 16777217)
	fails(t, game, ErrAssertion, func(g *Game) {
		g.Find("name:Main").Expect().ToHaveProperty("stats", stats{11, []string{"a", "b"}, Vector2{X: 1, Y: 2}})
	}, "-want +got", "- \tMaxHealth: 11", "+ \tMaxHealth: 10")
}

func TestToEmit(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief)
	game.Find("name:Main").Expect().ToEmit("started", func() { game.Find("text:Start").Click() })
	game.Find("name:Main").Expect().Not().ToEmit("started", func() { game.Find("text:Restart").Click() })
	game.Find("name:Boss").Expect().ToEmit("tree_exited", func() { game.Find("name:Boss").Call("queue_free") })
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:Main").Expect().ToEmit("started", nil) }, "there has not been an emission of started")
	fails(t, game, ErrAssertion, func(g *Game) {
		g.Find("name:Main").Expect().Not().ToEmit("started", func() { g.Find("text:Start").Click() })
	}, "there has been", "[1 Button(/root/Main/Menu/Start)]")
	fails(t, game, ErrUnknown, func(g *Game) { g.Find("name:Main").Expect().ToEmit("startd", nil) }, `did you mean "started"?`)
}

func TestFailureMessage(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief, AllowErrors("unreadable"))
	game.Eval(`get_tree().create_timer(0.1).timeout.connect($Main/Menu/Load.show)`)
	game.Find("name:Load").Set("visible", false)
	failed := fails(t, game, ErrNotActionable, func(g *Game) { g.Find("text:Load").Click() })
	goldie.New(t).Assert(t, "failure", []byte(failed.Error()+"\n"))

	encoded, err := json.Marshal(failed)
	require.NoError(t, err)
	assert.Contains(t, string(encoded), `"kind":"not_actionable","operation":"Find(\"text:Load\").Click()","selector":"text:Load","reason":"node is disabled","frames":18`)
	assert.ErrorIs(t, failed, ErrNotActionable)
}
