package stagehand_test

import (
	"context"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func stepsOf(t *testing.T, failed *Error) string {
	t.Helper()
	at := slices.IndexFunc(failed.Details, func(d Detail) bool { return d.Label == "steps" })
	require.GreaterOrEqual(t, at, 0, "%v", failed)
	return failed.Details[at].Text
}

func TestExploreFindsPlantedBugsAndItsStepsFailAgain(t *testing.T) {
	t.Parallel()
	bugs := []struct {
		name  string
		kind  Kind
		words string
		lines int
	}{
		{"error", ErrGame, "Invalid access to property or key 'weight'", 4},
		{"crash", ErrCrash, "_set_quality (res://main.gd:", 2},
		{"hang", ErrHang, "has not answered for 3s, and is stuck in _set_volume", 2},
		{"debt", ErrAssertion, "coins >= 0 was false of /root/Main on frame 16", 5 + 2},
		{"text", ErrGame, "Out of bounds get index", 4},
		{"held", ErrGame, "the bow has snapped", 3},
	}
	var tests sync.Map
	t.Run("find", func(t *testing.T) {
		for _, bug := range bugs {
			t.Run(bug.name, func(t *testing.T) {
				t.Parallel()
				game := headless(t, "planted", Args(bug.name), HangTimeout(3*time.Second))
				failed := fails(t, game, bug.kind, func(g *Game) { g.Explore(Invariant("name:Main", "coins >= 0")) }, bug.words, "seed:", "explored:")
				assert.NotContains(t, failed.Error(), "not in the same way")
				steps := stepsOf(t, failed)
				assert.Len(t, strings.Split(steps, "\n"), bug.lines, steps)
				formatted, err := format.Source([]byte(steps))
				require.NoError(t, err)
				assert.Equal(t, steps, string(formatted))
				tests.Store(bug.name, steps)
			})
		}
	})
	var source strings.Builder
	for name, steps := range tests.Range {
		fmt.Fprintf(&source, `func Test_%s(t *testing.T) {
			t.Parallel()
			game := stagehand.Launch(t, "../game", stagehand.Headless(), stagehand.Args(%[1]q), stagehand.HangTimeout(3*time.Second))
			%s
		}
		`, name, steps)
	}
	output := newModule(t, "planted", `"time"`, source.String()).test(t, "-vet=off", "-stagehand.noreplay")
	for _, bug := range bugs {
		assert.Contains(t, output, "--- FAIL: Test_"+bug.name)
		assert.Contains(t, output, bug.words)
	}
}

func TestExploreRepeatsAndLeavesAHealthyGameAlone(t *testing.T) {
	t.Parallel()
	game := headless(t, "planted", Args("error", "crash", "key", "held"))
	options := []ExploreOption{ExploreFor(90 * time.Second), Avoid("text=Melt", "text=Ultra"), AvoidActions("charge"), AvoidKeys("F2")}
	told := 0
	first := game.Explore(append(options, OnProgress(func(Exploration) { told++ }))...)
	assert.Equal(t, first, game.Explore(options...))
	assert.Equal(t, 8, first.Screens)
	assert.Greater(t, first.Games, 1, "it has met the button that quits")
	assert.Greater(t, first.Lines, first.AllLines*3/5)
	assert.Less(t, first.Lines, first.AllLines)
	assert.GreaterOrEqual(t, told, first.Steps)
	assert.Equal(t, 1, game.Frame())
}

func solvent(g *Game) error {
	if g.Find("name:Main").Get("coins").Int() < 0 {
		return errors.New("the hero is in debt")
	}
	return nil
}

func TestExploreGoesOnFromWhereTheTestIs(t *testing.T) {
	t.Parallel()
	s := spyOn(t, func(t testing.TB) {
		game := drawn(t, "planted", Args("debt"))
		game.Find("text=Play").Click()
		game.Find("text=Shop").Click()
		game.Find("name:Main").Set("coins", 1)
		game.Explore(InvariantFunc(solvent), Avoid("text=Back"))
	})
	message := strings.Join(strings.Fields(s.message()), " ")
	assert.Contains(t, message, `Explore(): the hero is in debt steps: game.Find("text=Buy").Click() if err := solvent(game); err != nil {`)
	assert.Contains(t, message, "screenshot:")
	page, err := os.ReadFile(strings.Fields(strings.SplitN(message, "trace: ", 2)[1])[0])
	require.NoError(t, err)
	assert.Contains(t, string(page), "text=Buy")
	assert.NotContains(t, string(page), "The pictures end")
}

func TestSlowWorkIsNoHang(t *testing.T) {
	t.Parallel()
	game := headless(t, "planted", Args("slow"))
	game.Find("name:Main").Call("_forge")
	starts := 0
	report := game.Explore(ExploreFor(3*time.Second), Avoid("text=Back"), OnProgress(func(e Exploration) {
		if e.Steps == 0 {
			starts++
		}
	}))
	assert.Equal(t, 1.0, report.Done)
	assert.Equal(t, 2, starts, "it took the work for a hang at first")
}

func TestAHangShrinksTheSameWhateverTheMachineDoes(t *testing.T) {
	t.Parallel()
	jams := t.TempDir()
	write(t, filepath.Join(jams, "1"), "")
	write(t, filepath.Join(jams, "2"), "")
	for name, opts := range map[string][]Option{
		"slow work on the shortest way":    {Args("hang", "stall")},
		"the engine's first reports stick": {Args("hang"), Env("JAMS=" + jams)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := headless(t, "planted", append(opts, HangTimeout(3*time.Second))...)
			failed := fails(t, game, ErrHang, func(g *Game) { g.Explore(Avoid("text=Play", "text=Credits", "text=Quit")) }, "_set_volume")
			assert.Equal(t, "game.Find(\"text=Options\").Click()\ngame.Find(\"name:Volume\").SlideTo(0)", stepsOf(t, failed))
		})
	}
	t.Cleanup(func() { assert.NoFileExists(t, filepath.Join(jams, "2")) })
}

func TestExploreRefuses(t *testing.T) {
	t.Parallel()
	game := headless(t, "planted")
	explore := func(opts ...ExploreOption) func(*Game) {
		return func(g *Game) { g.Explore(append([]ExploreOption{ExploreFor(time.Second)}, opts...)...) }
	}
	fails(t, game, ErrInvalid, explore(ExploreFor(0)), "must be positive")
	fails(t, game, ErrSelector, explore(Avoid("text:/(/")))
	fails(t, game, ErrUnknown, explore(AvoidActions("charg")), `did you mean "charge"`)
	fails(t, game, ErrUnknown, explore(AvoidKeys("Escap")))
	fails(t, game, ErrNotActionable, explore(Avoid("name:Main"), AvoidActions("charge", "step"), AvoidKeys("F2")), "nothing to press")
	fails(t, game, ErrNotFound, explore(Invariant("name:Mian", "coins > 0")), "never checked")
	fails(t, game, ErrInvalid, explore(Invariant("name:Main", "cions > 0")), "cions")
	fails(t, game, ErrInvalid, explore(Invariant("name:Main", "coins")), "must give a bool")
	fails(t, game, ErrInvalid, explore(InvariantFunc(func(g *Game) error { g.Step(1); return nil })), "ran frames")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failure(t, game.Try(ctx, explore(ExploreFor(time.Hour), OnProgress(func(Exploration) { cancel() }))), ErrCanceled, "explored:")
	fails(t, headless(t, "planted", RealTime()), ErrUnsupported, explore(), "real time")

	played, err := Start(t.Context(), filepath.Join(fixtures, "planted"), Headless())
	require.NoError(t, err)
	defer played.Close()
	failure(t, played.Try(t.Context(), func(g *Game) { g.Step(1).Explore() }), ErrUnsupported, "KeepTrace")
}

func TestExploreKeepsToTheGame(t *testing.T) {
	t.Parallel()
	game := headless(t, "planted")
	game.Find("name:Main").Call("_outside")
	assert.Equal(t, 3, game.Explore(ExploreFor(20*time.Second), Avoid("text=Online")).Screens, "it opens the file dialog and the color picker")
	fails(t, game, ErrUnsupported, func(g *Game) { g.Explore() }, "began to use the network", `Find("text=Online").Click()`)
}

func TestToKeep(t *testing.T) {
	t.Parallel()
	game := headless(t, "planted")
	game.Find("text=Play").Click()
	game.Find("text=Field").Click()
	keep := func(sel, expression string) func(*Game) {
		return func(g *Game) { g.Find(sel).Expect().ToKeep(expression, func() { g.Hold("charge", time.Second) }) }
	}
	keep("name:Main", "charged <= 60")(game)
	fails(t, game, ErrAssertion, keep("name:Main", "charged != 30"), fmt.Sprint("on frame ", game.Frame()+30), "charged is 30")
	fails(t, game, ErrNotFound, keep("name:Mian", "true"), "nothing matched")
	keep("name:Main", "charged >= 0")(game)
}
