package stagehand_test

import (
	"bytes"
	"image/jpeg"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestDashcamAnswersQuestionsAboutThePast(t *testing.T) {
	t.Parallel()
	game := builtScene(drawn(t, "understanding"))
	fails(t, game, ErrInvalid, func(g *Game) { g.Clip() }, "not running")
	fails(t, game, ErrUnknown, func(g *Game) { g.StartDashcam(Dashcam{Properties: []string{"helth"}}) }, `did you mean "health"`)
	game.StartDashcam(Dashcam{Properties: []string{"health"}, Length: time.Second, PictureEvery: 100 * time.Millisecond}).Mark("too old")
	fails(t, game, ErrInvalid, func(g *Game) { g.StartDashcam(Dashcam{}) }, "already running")
	start := game.Step(70).Mark("go")
	game.Find("name:Far").Set("pace", Vector2{Y: 1})
	live := game.Step(40).StopDashcam().Step(5).Clip()

	folder := ClipFolder(t.TempDir())
	_, err := folder.Save("fall", live)
	require.NoError(t, err)
	clip, err := folder.Load("fall")
	require.NoError(t, err)
	for i := range live.Frames {
		if len(live.Frames[i].Changes) == 0 {
			live.Frames[i].Changes = nil
		}
	}
	assert.Equal(t, live, clip)

	assert.Equal(t, []int{start - 20, start + 40}, []int{clip.First(), clip.Last()})
	assert.Equal(t, []ClipMarker{{Frame: start, Label: "go", Source: "client"}, {Frame: start + 30, Label: "Far died", Source: "game"}}, clip.Markers)
	nodes, err := clip.At(start+15, "Far")
	require.NoError(t, err)
	assert.Subset(t, nodes[0].Values, map[string]any{"global_position": xy(200, 15), "health": 2.0})
	nodes, err = clip.At(clip.Last(), "")
	require.NoError(t, err)
	assert.Len(t, nodes, 5, "Main, Player, Zone, Close and Eye")
	track, err := clip.Track("Far", "health")
	require.NoError(t, err)
	const far = "/root/Main/Far"
	assert.Equal(t, []ClipPoint{
		{Frame: start - 20, Path: far, Value: 3.0}, {Frame: start + 10, Path: far, Value: 2.0}, {Frame: start + 20, Path: far, Value: 1.0}, {Frame: start + 30, Path: far, Gone: true},
	}, track)
	spans, err := clip.When("", "global_position.y > 24")
	require.NoError(t, err)
	assert.Equal(t, []ClipSpan{{Path: "/root/Main/Close", From: start - 20, To: start + 40}, {Path: far, From: start + 25, To: start + 29}}, spans)

	shown, err := clip.Picture(start + 24)
	require.NoError(t, err)
	assert.InDelta(t, start+24, shown.Frame, 3)
	picture, err := jpeg.Decode(bytes.NewReader(shown.Picture))
	require.NoError(t, err)
	require.Equal(t, 480, picture.Bounds().Dx())
	top := 0
	for r, _, _, _ := picture.At(150, top).RGBA(); r < 0xa800 && top < 100; r, _, _, _ = picture.At(150, top).RGBA() {
		top++
	}
	assert.InDelta(t, float64(shown.Frame-start-10)*0.75, top, 0.6, "the picture is of its own frame")
	gif, err := folder.SaveGIF("fall", clip)
	require.NoError(t, err)
	assert.FileExists(t, gif)
}

func TestWatchesAndClipsJudgeAlike(t *testing.T) {
	t.Parallel()
	game := builtScene(headless(t, "understanding"))
	far := game.Find("name:Far").Set("rotation", 0.1).Set("scale.x", 1000000.5)
	clip := game.StartDashcam(Dashcam{Nodes: far, Properties: []string{"health", "state", "bag", "rotation", "scale", "owner"}}).Clip()
	for condition, holds := range map[string]bool{
		"health == 3": true, "health<3": false, "health <= 3": true, "health != 3": false, "health > 2.999999": true, "rotation == 0.1": true,
		"rotation > 0.1": false, "bag.coins >= 0.1": true, `state == "idle"`: true, `state != "idle"`: false, `state contains "dl"`: true,
		"scale.x > 1000000": true, "scale.x == 1000000": false, "owner == null": true, "health != null": true, "owner > 1": false,
	} {
		spans, err := clip.When("Far", condition)
		require.NoError(t, err)
		assert.Equal(t, holds, len(spans) == 1, condition)
		assert.Equal(t, holds, far.WatchCondition(condition).Count() == 1, condition)
	}
	_, err := clip.Picture(clip.Last())
	assert.ErrorContains(t, err, "headless")
}

func TestDashcamRecordsBetweenCalls(t *testing.T) {
	t.Parallel()
	game := builtScene(drawn(t, "understanding", RealTime()))
	game.StartDashcam(Dashcam{Properties: []string{"counter"}, MaxNodes: 2})
	var clip *Clip
	for clip = game.Clip(); len(clip.Frames) < 20; clip = game.Clip() {
		time.Sleep(200 * time.Millisecond) // Only time between calls lets frames pass here.
	}
	track, err := clip.Track("Main", "counter")
	require.NoError(t, err)
	assert.Len(t, track, clip.Last()-clip.First()+1, "no frame is missing")
	assert.Equal(t, 4, clip.OmittedNodes)
	_, err = clip.Picture(clip.Last())
	assert.NoError(t, err)
}

func TestUnderstandingChangesNothing(t *testing.T) {
	t.Parallel()
	play := func(observe bool) []byte {
		game := Launch(t, filepath.Join(fixtures, "../examples/starfall"), Scene("res://world/level.tscn"))
		if observe {
			game.StartDashcam(Dashcam{}).StartLeakCheck("").Find("class:Node2D").WatchProperty("position")
		}
		for range 4 {
			if game.Step(45); observe {
				game.Snapshot(Listing{Limit: 500})
				game.Ray(Vector2{}, Vector2{X: 600, Y: 400}, 0, 10)
			}
		}
		var out bytes.Buffer
		require.NoError(t, jpeg.Encode(&out, game.Screenshot(), &jpeg.Options{Quality: 100}))
		return append(out.Bytes(), game.Eval("str(randi())").String()...)
	}
	assert.True(t, bytes.Equal(play(false), play(true)))
}
