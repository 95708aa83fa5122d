package stagehand_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestAnErrorInTheGameFailsWithItsLine(t *testing.T) {
	t.Parallel()
	for name, opts := range map[string][]Option{"drawn": nil, "headless": {Headless()}, "read from the output": {AsOldEngine()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := drawn(t, "faults", opts...)
			for fault, want := range map[string]string{
				"null_access":   "res://main.gd:24: Invalid call",
				"failed_assert": "res://main.gd:28: Assertion failed: nothing is missing",
				"pushed_error":  "res://main.gd:32: save slot 1 is unreadable",
				"thread_error":  "res://main.gd:32",
				"engine_error":  "res://main.gd:36: Node not found",
				"parse_error":   "res://broken.gd:4: Parse Error",
				"shader_error":  "res://broken.gdshader:4: Unknown identifier",
			} {
				fails(t, game, ErrGame, func(g *Game) { g.Find("name:Main").Call(fault) }, want)
			}
			game.Find("name:Main").Call("warning")
			game.Find("name:Main").Call("leak")
			game.Step(5)
		})
	}
}

func TestAnErrorStopsAWaitOnItsFrame(t *testing.T) {
	t.Parallel()
	game := headless(t, "faults")
	game.Eval(`get_tree().create_timer(0.5).timeout.connect($Main.pushed_error)`)
	failed := fails(t, game, ErrGame, func(g *Game) { g.Step(600) })
	assert.InDelta(t, 30, failed.Frames, 1)
}

func TestErrorsAtTheStartAndTheEndFail(t *testing.T) {
	t.Parallel()
	_, err := Start(t.Context(), "../testdata/faults", Headless(), Args("null_access"))
	failure(t, err, ErrGame, "res://main.gd:24")
	atExit := spyOn(t, func(t testing.TB) { headless(t, "faults").Find("name:Main").Call("set_meta", "on_exit", "null_access") })
	assert.Contains(t, atExit.message(), "res://main.gd:24")
}

func TestAllowErrorsAllowsOnlyWhatMatches(t *testing.T) {
	t.Parallel()
	game := headless(t, "faults", AllowErrors("^save slot", `main\.gd:36`))
	game.Find("name:Main").Call("pushed_error")
	game.Find("name:Main").Call("engine_error")
	fails(t, game, ErrGame, func(g *Game) { g.Find("name:Main").Call("null_access") })
	headless(t, "faults", AllowErrors(), Args("null_access"))
}
