package stagehand_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// recorded returns the file of what play does to a game.
func recorded(t testing.TB, game *Game, play func(*Game), opts ...RecordOption) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "play.json")
	game.StartRecording(path, opts...)
	play(game)
	game.StopRecording()
	return path
}

func contentOf(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func noted(game *Game) []string { return decoded[[]string](game.Find("name:Main").Get("heard")) }

// shortPlay presses right from frame 11 to 40, and drops a coin at frame 42.
func shortPlay(g *Game) {
	g.Step(10).Hold("right", 500*time.Millisecond).PressKey("Space").Step(157)
}

func TestEveryInputIsReplayedOnItsFrame(t *testing.T) {
	t.Parallel()
	game := drawn(t, "recording", Seed(7), Size(800, 600), Locale("de"), Args("count_reads"))
	path := recorded(t, game, func(g *Game) {
		g.Find("name:Name").Fill("Zoë")
		g.Find("name:Greet").ClickWith("Shift")
		g.Find("text=Item 11").Click()
		g.Find("name:Shelf").Scroll(0, -2).Swipe(0, 30)
		g.Gamepad(1).Tilt("left", 0.7, 0).Press("A").Disconnect()
		g.Resize(600, 450).TapAt(200, 200).Hold("down", time.Second/4).PressKey("Space")
		g.KeyDown("Right").Step(70).MoveMouse(30, 60)
	})
	main := game.Find("name:Main")
	require.Equal(t, "Item 11", main.Get("picked").String())
	require.EqualValues(t, 2, main.Get("echoes").Int())
	assert.Zero(t, main.Get("reads").Int(), "a getter was called")

	again := drawn(t, "recording", AsRecorded(path))
	assert.Empty(t, again.Replay(path).Unchecked)
	assert.Equal(t, game.Frame(), again.Frame())
	assert.Equal(t, noted(game), noted(again))
	assert.Equal(t, game.Screenshot(), again.Screenshot())
	again.Step(1).Expect().Within(0).ToSatisfy(`not Input.is_action_pressed("right")`)

	write(t, path, "\ufeff"+strings.ReplaceAll(contentOf(t, path), "\n", "\r\n"))
	assert.Empty(t, headless(t, "recording", AsRecorded(path)).Replay(path).Unchecked)
}

func TestWhatAnActionDoesWithoutInputIsReplayed(t *testing.T) {
	t.Parallel()
	first, second := headless(t, "widgets"), headless(t, "widgets")
	for kind, act := range map[string]func(*Locator){
		"tabs": func(l *Locator) { l.Select("Page 17").Select("Page 2") },
		"tree": func(l *Locator) { l.Select("Bat 15") },
		"line": func(l *Locator) { l.Fill("a"); first.Type("\nb") },
	} {
		target := widget(first, kind)
		widget(second, kind)
		path := recorded(t, first, func(*Game) { act(target) })
		assert.Empty(t, second.Replay(path).Unchecked, kind)
		assert.Equal(t, first.Tree(), second.Tree(), kind)
	}
	path := recorded(t, first, func(g *Game) { g.Step(1).Find("name:W").Set("visible", false) })
	fails(t, second, ErrUnsupported, func(g *Game) { g.Replay(path) }, "with a Set, which is not input", "-update")
}

func TestReplayNamesWhatDiffers(t *testing.T) {
	t.Parallel()
	path := recorded(t, headless(t, "recording"), shortPlay)
	for change, want := range map[string]string{
		"faster":       "at frame 11: /root/Main/Player: position is Vector2(3, 150), and was recorded as Vector2(2, 150)",
		"late_boost":   "at frame 21; by frame 60, /root/Main/Player: position is Vector2(80, 150), and was recorded as Vector2(60, 150)",
		"no_coin":      "at frame 42: /root/Main/@ColorRect@1 (ColorRect) is missing",
		"blink":        "at frame 100: /root/Main/Score: visible is false, and was recorded as true",
		"static":       "at frame 120: /root: static best of res://main.gd is 1, and was recorded as 0",
		"inner_static": "static minted of res://main.gd.Purse is 1, and was recorded as 0",
		"class_static": "static seen of res://tally.gd is [0], and was recorded as []",
		"raised":       "at frame 120: /root/Main/Player: z_index is 1, and was recorded as 0",
		"faded":        "at frame 120: /root/Main/Player: self_modulate is Color(1, 1, 1, 0)",
		"bonus":        `at frame 120: /root/Main: purse is {"coins": 5}, and was recorded as {"coins": 0}`,
	} {
		t.Run(change, func(t *testing.T) {
			game := headless(t, "recording", Args(change))
			t.Log(fails(t, game, ErrAssertion, func(g *Game) { g.Replay(path) }, want, "-update"))
			game.Step(1).Expect().Within(0).ToSatisfy("not Input.is_anything_pressed()")
		})
	}
	t.Run("an edited file", func(t *testing.T) {
		edited := filepath.Join(t.TempDir(), "edited.json")
		write(t, edited, strings.Replace(contentOf(t, path), `"score": "1"`, `"score": "2"`, 1))
		game := headless(t, "recording")
		fails(t, game, ErrAssertion, func(g *Game) { g.Replay(edited) }, "at frame 42: /root/Main: score is 1, and was recorded as 2")
		fails(t, game, ErrAssertion, func(g *Game) { g.Replay(path) }, "at its start", `start frame is "43", and was recorded as "1"`)
		assert.Contains(t, game.Replay(path, CheckIfPossible()).Unchecked, "did not start from the recorded state")
		game.Find("%Score").Expect().Within(0).ToHaveText("2")
	})
	t.Run("stops", func(t *testing.T) {
		game := headless(t, "recording")
		var places []float64
		look := func() { places = append(places, game.Find("name:Player").Get("position.x").Float()) }
		game.Replay(path, At(200, look), At(10, look), At(11, look), At(11, look), At(0, look))
		assert.Equal(t, []float64{0, 0, 2, 2, 60}, places)
		fails(t, game, ErrInvalid, func(g *Game) { g.Replay(path, At(201, nil)) }, "outside the recording's 200 frames")
		fails(t, game.Restart(), ErrInvalid, func(g *Game) { g.Replay(path, At(20, func() { g.Step(1) })) }, "has run frames")
		game.Step(1).Expect().Within(0).ToSatisfy("not Input.is_anything_pressed()")
	})
	t.Run("another seed", func(t *testing.T) {
		fails(t, headless(t, "recording", Seed(2)), ErrInvalid, func(g *Game) { g.Replay(path) }, "the seed 1, and this game 2", "AsRecorded")
	})
	t.Run("ignored", func(t *testing.T) {
		path := recorded(t, headless(t, "recording"), shortPlay, IgnoreState("*/Player:position", "*/@ColorRect@*:*"))
		assert.Empty(t, headless(t, "recording", Args("faster", "no_coin")).Replay(path).Unchecked)
	})
}

func TestUpdateAcceptsAChangedGame(t *testing.T) {
	path := recorded(t, headless(t, "recording"), shortPlay)
	before := contentOf(t, path)
	t.Setenv("STAGEHAND_UPDATE", "1")
	assert.Empty(t, headless(t, "recording").Replay(path).Changed)
	assert.Equal(t, before, contentOf(t, path))

	ForgetGoldens()
	assert.Contains(t, headless(t, "recording", Args("faster")).Replay(path).Changed, "at frame 11")
	input := func(text string) string { return text[:strings.Index(text, `"state": [`)] }
	assert.Equal(t, input(before), input(contentOf(t, path)))
	fails(t, headless(t, "recording"), ErrAssertion, func(g *Game) { g.Replay(path) }, "position is Vector2(2, 150)")
	t.Setenv("STAGEHAND_UPDATE", "")
	headless(t, "recording", Args("faster")).Replay(path)
}

func TestAFailedReplayHasATraceWithPictures(t *testing.T) {
	t.Parallel()
	path := recorded(t, headless(t, "recording"), shortPlay)
	s := spyOn(t, func(t testing.TB) { drawn(t, "recording", Args("blink")).Replay(path) })
	_, after, found := strings.Cut(s.message(), "trace:")
	require.True(t, found, s.message())
	page := contentOf(t, strings.Fields(after)[0])
	assert.Greater(t, strings.Count(page, `"filmstrip"`), 10)
	assert.Empty(t, regexp.MustCompile(`<p class="note">.*`).FindString(page))
}

func TestRecordingsOfVersion1Play(t *testing.T) {
	t.Parallel()
	const current = `{"version": 1.0, "session_id": "s", "extra": [1], "events": [
		{"t_ms": 0, "type": "action", "action": "right", "strength": 1, "pressed": true},
		{"t_ms": 20, "type": "hologram", "position": "anywhere"},
		{"t_ms": 100.0, "type": "action", "action": "right", "pressed": false, "frame": "unknown"},
		{"t_ms": 120, "type": "key", "keycode": 32.0, "unicode": 32, "pressed": true},
		{"t_ms": 150, "type": "key", "keycode": 32, "pressed": false},
		{"t_ms": 160, "type": "mouse_button", "position": {"x": 300, "y": 20}, "button_index": 1, "pressed": true},
		{"t_ms": 200, "type": "mouse_button", "position": {"x": 300, "y": 20}, "button_index": 1, "pressed": false}]}`
	old := "\ufeff" + strings.NewReplacer(`"events"`, `"frames"`, "t_ms", "time_ms", "\n", "\r\n").Replace(current)
	for name, text := range map[string]string{"lockstep": current, "old spelling": old, "real time": current} {
		t.Run(name, func(t *testing.T) {
			opts := []Option{Size(800, 600)}
			if name == "real time" {
				opts = append(opts, RealTime())
			}
			game, path := headless(t, "recording", opts...), filepath.Join(t.TempDir(), "first.json")
			write(t, path, text)
			began := time.Now()
			played := game.Replay(path)
			assert.Equal(t, Recording{Path: path, Session: "s", Events: 6, Duration: 200 * time.Millisecond, Unchecked: "the recording holds none: it has version 1"}, played)
			game.Find("name:Main").Expect().Within(0).ToSatisfy(`presses == 1 and picked == "Item 0"`)
			if name == "real time" {
				assert.GreaterOrEqual(t, time.Since(began), played.Duration)
				return
			}
			game.Find("name:Player").Expect().Within(0).ToHaveProperty("position.x", 12)
			game.Replay(path, Speed(0.5))
			game.Find("name:Player").Expect().Within(0).ToHaveProperty("position.x", 36)
		})
	}
}

func TestRecordingInRealTime(t *testing.T) {
	t.Parallel()
	game := headless(t, "recording", RealTime())
	path := game.StartRecording("").Path
	assert.Regexp(t, `^user://stagehand_recordings/rec-\w+\.json$`, path)
	game.PressKey("Space").Advance(50 * time.Millisecond).PressKey("Space")
	made := game.StopRecording()
	assert.Equal(t, 4, made.Events)
	fails(t, game, ErrUnsupported, func(g *Game) { g.Replay(path) }, "real time", "CheckIfPossible")
	assert.Contains(t, game.Replay(path, CheckIfPossible()).Unchecked, "real time")
	game.Find("name:Main").Expect().Within(0).ToSatisfy("presses == 4 and echoes == 4")
}

func TestRecordingInAnAttachedGame(t *testing.T) {
	t.Parallel()
	addr := listening(t, godotproc.Private).addr
	first, second := connect(t, addr), connect(t, addr)
	const path = "user://stagehand_recordings/deep/play.json"
	play(t, first, func(g *Game, _ *Locator) {
		g.StartRecording(path)
		g.Find("text:Go").Click()
	})
	play(t, second, func(g *Game, main *Locator) {
		assert.Equal(t, path, g.StopRecording().Path)
		assert.Contains(t, g.MoveMouse(200, 200).Replay(path, CheckIfPossible()).Unchecked, "real time")
		main.Expect().Within(0).ToHaveProperty("clicks", 2)
		main.Expect().Within(0).ToHaveProperty("clicked_at", Vector2{X: 80, Y: 40})
	})

	local := filepath.Join(t.TempDir(), "first.json")
	write(t, local, `{"events": [
		{"t_ms": 0, "type": "mouse_motion", "position": {"x": 210, "y": 200}, "relative": {"x": 10, "y": 0}},
		{"t_ms": 0, "type": "mouse_motion", "position": {"x": 220, "y": 200}, "relative": {"x": 10, "y": 0}},
		{"t_ms": 60, "type": "mouse_motion", "position": {"x": 220, "y": 230}, "relative": {"x": 0, "y": 30}},
		{"t_ms": 90, "type": "action", "action": "jump", "pressed": true},
		{"t_ms": 600000, "type": "action", "action": "jump", "pressed": false}]}`)
	play(t, second, func(g *Game, main *Locator) {
		g.MoveMouse(200, 200).Step(5)
		main.Set("travelled", Vector2{})
	})
	ended := make(chan error)
	go func() { ended <- first.Try(t.Context(), func(g *Game) { g.Replay(local) }) }()
	play(t, second, func(g *Game, main *Locator) {
		main.Expect().ToHaveProperty("held", []string{"jump"})
		main.Expect().Within(0).ToHaveProperty("travelled", Vector2{X: 20, Y: 30})
		fails(t, g, ErrRecorder, func(g *Game) { g.Replay(local) }, "another client")
		first.Close()
		assert.Error(t, <-ended)
		main.Expect().ToHaveProperty("held", []string{})
	})
}

func TestRecordingRefusesBadInput(t *testing.T) {
	t.Parallel()
	game, dir := headless(t, "recording"), t.TempDir()
	fails(t, game, ErrRecorder, func(g *Game) { g.StopRecording() }, "no recording")
	fails(t, game, ErrFile, func(g *Game) { g.StartRecording(dir) }, "it is a folder")
	fails(t, game, ErrInvalid, func(g *Game) { g.StartRecording("", IgnoreState("Player")) }, "path:property")
	for _, path := range []string{"res://a.json", "user://a.json", "user://stagehand_recordings/../a.json"} {
		fails(t, game, ErrInvalid, func(g *Game) { g.StartRecording(path) }, "is not a path within")
	}
	path := filepath.Join(dir, "play.json")
	game.StartRecording(path)
	fails(t, game, ErrRecorder, func(g *Game) { g.StartRecording(path) }, "being made")
	fails(t, game, ErrRecorder, func(g *Game) { g.Replay(path) }, "being made")
	game.PressKey("Space").StopRecording()
	good := contentOf(t, path)

	fails(t, game, ErrFile, func(g *Game) { g.Replay(filepath.Join(dir, "none.json")) }, "none.json", "no such file")
	fails(t, game, ErrFile, func(g *Game) { g.Replay("user://stagehand_recordings/none.json") }, "not found")
	fails(t, game, ErrInvalid, func(g *Game) { g.Replay(path, Speed(0)) }, "speed")
	for text, want := range map[string]string{
		"":                              "line 1: unexpected end",
		good[:len(good)/2]:              "unexpected end",
		"[]":                            "not a recording",
		`{"name": "a scenario"}`:        `no "events"`,
		`{"version": 3, "events": "?"}`: "version 3, and this Stagehand reads up to version 2",
		`{"events": [{"type": "key", "t_ms": "soon"}]}`:                      `event 1: "soon" is not a whole number`,
		strings.Replace(good, `"type": "key"`, `"type": "kee"`, 1):           `event 1: there is no type "kee"`,
		strings.Replace(good, `"frame_count": 2`, `"frame_count": 3`, 1):     "3 frames, and digests for 2",
		strings.Replace(good, `"frame": 2, "t_ms"`, `"frame": 9, "t_ms"`, 1): "event 2: its frame 9 is outside",
	} {
		write(t, path, text)
		fails(t, game, ErrFile, func(g *Game) { g.Replay(path) }, want)
	}
	write(t, path, `{"events": [{"type": "key", "t_ms": 1e12}]}`)
	fails(t, game, ErrInvalid, func(g *Game) { g.Replay(path) }, "limit of 24h")
	_, err := Start(t.Context(), filepath.Join(fixtures, "recording"), AsRecorded(filepath.Join(dir, "none.json")))
	failure(t, err, ErrInvalid, "AsRecorded", "none.json")
}

// BenchmarkReplay reports the time of a replay over that of Advance. Both run the
// same frames: a key is held, and nothing else is pressed.
func BenchmarkReplay(b *testing.B) {
	const length = time.Minute
	projects := map[string]string{"starfall": "../examples/starfall"}
	if demos := os.Getenv("STAGEHAND_DEMOS"); demos != "" {
		projects["dodge"], projects["platformer"] = filepath.Join(demos, "2d/dodge_the_creeps"), filepath.Join(demos, "2d/platformer")
	}
	for name, project := range projects {
		for mode, opts := range map[string][]Option{"drawn": nil, "headless": {Headless()}} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				launch := func() *Game {
					game := Launch(b, project, opts...)
					if start := map[string]string{"starfall": "text=Play", "dodge": "text=Start"}[name]; start != "" {
						game.Find(start).Click().Expect().ToBeHidden()
					}
					// The game must not end.
					if name == "starfall" {
						game.Find("name:Level").Set("lives", 1000)
					} else if name == "dodge" {
						game.Find("name:Player").Set("collision_mask", 0)
					}
					return game
				}
				play := func(g *Game) { g.ActionDown("move_right").Advance(length) }
				path := recorded(b, launch(), play)
				var advancing, replaying time.Duration
				for b.Loop() {
					first, second := launch(), launch()
					began := time.Now()
					play(first)
					advancing += time.Since(began)
					began = time.Now()
					second.Replay(path)
					replaying += time.Since(began)
					first.Quit()
					second.Quit()
				}
				gametest.AtMost(b, 1.1, float64(replaying)/float64(advancing), "x-advance")
				b.ReportMetric(float64(b.N)*float64(length)/float64(replaying), "x-real-time")
			})
		}
	}
}
