package demos

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

const (
	dodge      = "2d/dodge_the_creeps"
	platformer = "2d/platformer"
	squash     = "3d/squash_the_creeps"
)

// TestMain moves into the demos' folder, so that goldens are kept there.
func TestMain(m *testing.M) {
	if dir := os.Getenv("STAGEHAND_DEMOS"); dir != "" {
		if err := os.Chdir(dir); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func demo(t testing.TB, name string) string {
	if os.Getenv("STAGEHAND_DEMOS") == "" {
		t.Skip("STAGEHAND_DEMOS does not name a checkout of Godot's demo projects")
	}
	dir, err := filepath.Abs(name)
	require.NoError(t, err)
	return dir
}

func launch(t testing.TB, name string, opts ...stagehand.Option) *stagehand.Game {
	t.Helper()
	return stagehand.Launch(t, demo(t, name), opts...)
}

func TestDodgeTheCreeps(t *testing.T) {
	t.Parallel()
	game := launch(t, dodge)
	player, score := game.Find("name:Player"), game.Find("name:ScoreLabel")
	game.Find("text:Start").Click()
	game.Hold("move_right", 250*time.Millisecond)
	assert.InDelta(t, 340, player.Get("position.x").Float(), 0.01)
	score.Expect().ToHaveText("3")

	game.Find("text:Game Over").Expect().Within(5 * time.Minute).ToBeVisible()
	player.Expect().ToBeHidden()
	game.Find("group:mobs").Expect().ToHaveCount(0)

	game.Find("text:Start").Click()
	score.Expect().ToHaveText("0")
	player.Expect().ToBeVisible()
}

func TestDodgeGoldenHoldsTwentyRuns(t *testing.T) {
	t.Parallel()
	for range 20 {
		instance := &once{TB: t}
		game := launch(instance, dodge)
		game.Find("text:Start").Click()
		game.Find("name:ScoreLabel").Expect().ToHaveText("2")
		game.Hold("move_up", 300*time.Millisecond).Expect().ToMatchScreenshot("playing")
		instance.end()
	}
}

// once is a test whose games can be closed before it ends.
type once struct {
	testing.TB
	cleanups []func()
}

func (o *once) Cleanup(f func()) {
	o.cleanups = append(o.cleanups, f)
	o.TB.Cleanup(o.end)
}

func (o *once) end() {
	for len(o.cleanups) > 0 {
		last := o.cleanups[len(o.cleanups)-1]
		o.cleanups = o.cleanups[:len(o.cleanups)-1]
		last()
	}
}

func TestPlatformer(t *testing.T) {
	t.Parallel()
	game := launch(t, platformer)
	player, coins := game.Find("class:Player"), game.Find("class:Coin").Count()
	player.Expect().ToSatisfy("is_on_floor()")
	game.ActionDown("move_right")
	game.Find("class:CoinsCounter").Expect().ToSatisfy("_coins_collected >= 2")
	game.ActionUp("move_right").Advance(time.Second)
	assert.Less(t, game.Find("class:Coin").Count(), coins)

	game.PressAction("jump").PressKey("Escape")
	game.Find("class:CoinsCounter >> class:Label").Expect().ToHaveText(fmt.Sprint(game.Find("class:CoinsCounter").Get("_coins_collected")))
	paused := player.Get("position")
	player.Expect().Throughout(time.Second).ToHaveProperty("position", paused)
	game.Find("text:Resume").Click().Expect().ToBeHidden()
	player.Expect().Not().ToHaveProperty("position", paused)
}

func TestSquashTheCreeps(t *testing.T) {
	t.Parallel()
	game := launch(t, squash)
	player := game.Find("name:Player")
	game.Hold("move_right", 500*time.Millisecond)
	assert.InDelta(t, 7, player.Get("position").Vector3().X, 0.01)
	game.Advance(time.Second).Expect().ToMatchScreenshot("playing")

	game.Find("name:Retry").Expect().Within(5 * time.Minute).ToBeVisible()
	player.Expect().Not().ToExist()
	game.PressKey("Enter")
	player.Expect().ToBeVisible()
}

func TestCheapFramesMatchFullDrawing(t *testing.T) {
	t.Parallel()
	for _, name := range []string{dodge, platformer, squash} {
		t.Run(name, func(t *testing.T) {
			full, cheap, headless := launch(t, name, stagehand.DrawEveryFrame()), launch(t, name), launch(t, name, stagehand.Headless())
			for _, game := range []*stagehand.Game{full, cheap, headless} {
				if name == dodge {
					game.Find("text:Start").Click()
				}
				game.ActionDown("move_left")
			}
			for frame := range 420 {
				want := full.Step(1).Eval(everyNode).String()
				require.Equal(t, want, cheap.Step(1).Eval(everyNode).String(), "frame %d", frame)
				require.Equal(t, want, headless.Step(1).Eval(everyNode).String(), "headless, frame %d", frame)
				if frame%140 == 139 {
					diff := visual.Compare(full.Screenshot(), cheap.Screenshot())
					assert.True(t, diff.Match(), "frame %d: %v", frame, diff)
				}
			}
		})
	}
}
