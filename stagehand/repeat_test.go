package stagehand_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestRandomNumbersAndTicksRepeat(t *testing.T) {
	t.Parallel()
	numbers := func(game *Game) []float64 { return decoded[[]float64](game.Step(29).Find("name:Main").Call("numbers")) }
	first := numbers(headless(t, "repeat"))
	assert.Equal(t, first, numbers(drawn(t, "repeat")))
	assert.Equal(t, []float64{6, 1000, 1.5e6, 60}, first[4:])
	assert.NotEqual(t, first[1], first[2], "each generator has its own seed")
	for i, n := range numbers(headless(t, "repeat", Seed(2)))[:3] {
		assert.NotEqual(t, first[i], n)
	}
}

func TestTheClockIsTheGames(t *testing.T) {
	t.Parallel()
	game := headless(t, "repeat", Date(time.Date(2030, 12, 31, 23, 59, 0, 0, time.FixedZone("", 2*60*60))))
	game.Step(59)
	assert.Equal(t, "Time.get_ticks_msec() is 2000", game.Find("name:Inner").Call("now").String(), "a built-in script, with its string kept")
	game.Advance(time.Minute)
	assert.Equal(t, "2031-01-01T00:00:01 22:00:01 120", game.Eval(
		`"%s %s %d" % [Time.get_datetime_string_from_system(), Time.get_time_string_from_system(true), Time.get_time_zone_from_system().bias]`).String())

	tomorrow := game.Date().AddDate(0, 0, 1)
	game.SetDate(tomorrow).Restart()
	assert.EqualValues(t, 2, game.Eval("Time.get_date_dict_from_system().day").Int())
	assert.WithinDuration(t, tomorrow, game.Date(), 20*time.Millisecond)

	before := game.Eval("Time.get_ticks_msec()").Int()
	assert.EqualValues(t, 100, game.Find("name:Main").Call("spin", 100).Int(), "a loop that waits for the clock ends")
	assert.GreaterOrEqual(t, game.Step(1).Eval("Time.get_ticks_msec()").Int(), before+100)
}

func TestSoundsFollowGameTime(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		class      string
		properties map[string]any
		position   float64
		finished   []int
	}{
		"plain":   {"AudioStreamPlayer", nil, 1.5, []int{121}},
		"2D":      {"AudioStreamPlayer2D", nil, 1.5, []int{121}},
		"pitched": {"AudioStreamPlayer", map[string]any{"pitch_scale": 1.25}, 1.875, []int{97}},
		"looped":  {"AudioStreamPlayer", map[string]any{"stream:loop_mode": 1, "stream:loop_end": 44100}, 0.5, []int{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := headless(t, "repeat")
			game.Find("name:Main").Call("sound", tc.class, 2, tc.properties)
			sound := game.Step(90).Find("name:Sound")
			assert.InDelta(t, tc.position, sound.Call("get_playback_position").Float(), 0.005)
			assert.InDelta(t, tc.position, sound.Eval("get_playback_position()").Float(), 0.005)
			game.Advance(time.Minute).Find("name:Main").Expect().Within(0).ToHaveProperty("finished_on", tc.finished)
			sound.Expect().Within(0).ToHaveProperty("playing", name == "looped")
		})
	}
}

func TestASoundWaitsWhileTheGameStandsStillOrIsPaused(t *testing.T) {
	t.Parallel()
	game := headless(t, "repeat")
	main := game.Find("name:Main")
	main.Call("sound", "AudioStreamPlayer", 0.1, map[string]any{})
	game.Eval("OS.delay_msec(300)")
	game.Eval(`get_tree().set("paused", true)`)
	game.Step(60).Eval(`get_tree().set("paused", false)`)
	main.Expect().ToHaveProperty("finished_on", []int{67})
}

func TestWorkOnTheWallClockGetsItsTime(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		time.Sleep(400 * time.Millisecond) // The slow server that is under test.
	}))
	t.Cleanup(server.Close)
	for _, kind := range []string{"thread", "task", "http", "socket", "load", "bake"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			main := headless(t, "repeat").Find("name:Main")
			main.Call("work", kind, server.Listener.Addr().(*net.TCPAddr).Port)
			// Within has no slow last third, and at full speed these frames take 20 ms.
			main.Expect().Within(20*time.Second).ToHaveProperty("done", kind)
		})
	}
	t.Run("a sleeping thread slows nothing", func(t *testing.T) {
		game := headless(t, "repeat")
		game.Find("name:Main").Call("work", "idle", 0)
		assert.Equal(t, 216001, game.Advance(time.Hour).Frame())
	})
	t.Run("unknown work has the last third of the budget", func(t *testing.T) {
		game := headless(t, "repeat")
		time.AfterFunc(400*time.Millisecond, func() { assert.NoError(t, os.WriteFile(filepath.Join(game.UserDir(), "late"), nil, 0o666)) })
		game.Expect().ToSatisfy(`FileAccess.file_exists("user://late")`)
	})
}

func TestUserDataIsACopyThatSurvivesARestart(t *testing.T) {
	t.Parallel()
	save := filepath.Join(t.TempDir(), "runs.txt")
	write(t, save, "saved ")
	game := headless(t, "repeat", UserData(filepath.Dir(save)))
	game.KeyDown("A").Restart().Quit()
	for path, want := range map[string]string{save: "saved ", filepath.Join(game.UserDir(), "runs.txt"): "saved start close start close "} {
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	assert.Equal(t, "start ", headless(t, "repeat").Eval(`FileAccess.get_file_as_string("user://runs.txt")`).String())
}

func TestTheDesktopIsNotReached(t *testing.T) {
	opened := filepath.Join(t.TempDir(), "opened")
	bin := t.TempDir()
	write(t, filepath.Join(bin, "xdg-open"), "#!/bin/sh\necho >"+opened+"\n")
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	for _, game := range []*Game{drawn(t, "repeat", brief), headless(t, "repeat", brief)} {
		game.SetClipboard("some").Find("name:Main").Call("reach_out")
		game.Find("text:Credits").Click()
		assert.Equal(t, []string{"https://example.com/help", "https://example.com/credits"}, game.Opened())
		assert.Equal(t, []string{"No disk"}, game.Alerts())
		assert.Equal(t, "some and more", game.Clipboard())
		game.Expect().ToHaveAlerted("No disk")
		fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToHaveOpened("https://example.com") }, "https://example.com/help")
		game.Quit()
	}
	assert.NoFileExists(t, opened)
}

func TestAHostAndTwoClientsOnOneClock(t *testing.T) {
	t.Parallel()
	play := func() string {
		host, ann, bob := headless(t, "network"), headless(t, "network"), headless(t, "network")
		Together(host, ann, bob)
		main := func(g *Game) *Locator { return g.Find("name:Main") }
		port := main(host).Call("host")
		main(ann).Call("join", port)
		main(bob).Call("join", port)
		for _, game := range []*Game{host, ann, bob} {
			main(game).Expect().ToSatisfy("multiplayer.get_peers().size() == 2")
		}
		main(ann).Eval(`say.rpc("hello")`)
		main(bob).Expect().ToHaveProperty("heard", []string{"hello"})

		ann.Eval("get_tree().quit()")
		main(bob).Expect().ToHaveProperty("heard", []string{"hello", "left"})
		main(host).Expect().ToSatisfy("multiplayer.get_peers().size() == 1")
		assert.Equal(t, host.Frame(), bob.Frame())
		frames := fmt.Sprint(host.Frame())

		bob.Eval(`get_tree().create_timer(0.1).timeout.connect($Main.get_node.bind("Gone"))`)
		fails(t, host, ErrGame, func(g *Game) { g.Step(60) }, "in game 3", "Gone", "game 2:", "quit")
		return frames
	}
	assert.Equal(t, play(), play())
}

func TestSeedFlag(t *testing.T) {
	seed := func(t testing.TB) int64 { return headless(t, "values").Eval("randi()").Int() }
	t.Setenv("STAGEHAND_SEED", "5")
	assert.Equal(t, headless(t, "values", Seed(5)).Eval("randi()").Int(), seed(t))
	fails(t, headless(t, "values"), ErrNotFound, func(g *Game) { g.Find("name:None").Text() }, "-stagehand.seed=5")

	t.Setenv("STAGEHAND_SEED", "fresh")
	fresh := seed(t)
	assert.Equal(t, fresh, seed(t), "one test has one seed")
	t.Run("another", func(t *testing.T) { assert.NotEqual(t, fresh, seed(t)) })

	t.Setenv("STAGEHAND_SEED", "x")
	refused(t, "../testdata/values", ErrInvalid, "neither a number")
}

func TestAnHourOfPlayTakesNoMoreMemory(t *testing.T) {
	game := Launch(t, "../examples/starfall")
	game.Find("text=Play").Click()
	game.Find("name:Level").Set("lives", 1_000_000)
	minutes := func(n int) (engine, heap float64) {
		for range 6 * n {
			game.Hold("move_left", time.Second).PressKey("Escape").Find("text:Resume").Click()
			game.Hold("move_right", time.Second).Find("name:Boat").Expect().Throughout(time.Second).ToSatisfy("position.x >= 40")
			game.Advance(7 * time.Second)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return game.Eval("OS.get_static_memory_usage()").Float(), float64(stats.HeapAlloc)
	}
	engine, heap := minutes(10)
	engineLater, heapLater := minutes(50)
	t.Logf("from 10 to 60 minutes: the engine went from %.2f to %.2f MB, and Go's heap from %.2f to %.2f MB", engine/1e6, engineLater/1e6, heap/1e6, heapLater/1e6)
	assert.Less(t, engineLater-engine, 500e3)
	assert.Less(t, heapLater-heap, 500e3)
}

// The fixture's own asserts are what the bare engine gives.
func TestRewritingLeavesAGameAsItIs(t *testing.T) {
	t.Parallel()
	rolls := map[int64]bool{}
	for range 2 {
		dir := copyProject(t, "rewriting", "game")
		write(t, filepath.Join(dir, "levels/one.txt"), "")
		write(t, filepath.Join(dir, "levels/.DS_Store"), "")
		rolls[Launch(t, dir, Headless()).Find("name:Main").Call("check").Int()] = true
		assert.FileExists(t, filepath.Join(dir, "out/kept.txt"))
	}
	assert.Len(t, rolls, 1)
}

func TestSoundsWithinASoundFollowGameTime(t *testing.T) {
	t.Parallel()
	game := headless(t, "rewriting")
	main := game.Find("name:Main")
	voice := main.Call("play_voice")
	main.Expect().ToSatisfy(fmt.Sprintf("not voices.is_stream_playing(%v)", voice))
	assert.InDelta(t, 31, game.Frame(), 1)
}
