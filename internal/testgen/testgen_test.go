package testgen

import (
	"cmp"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A person plays with a person's pauses, and by position alone.
type person struct {
	*stagehand.Game
	marks []recording.Event
}

func (p *person) pointAt(selector string) {
	r := p.Step(20).Find(selector).Bounds()
	p.MoveMouse(r.Position.X+r.Size.X/3, r.Position.Y+r.Size.Y/2)
}

func (p *person) click(selector string) {
	p.pointAt(selector)
	p.Step(5).MouseDown(stagehand.LeftButton).Step(4).MouseUp(stagehand.LeftButton)
}

func (p *person) mark(kind string) {
	at := p.Pointer()
	p.marks = append(p.marks, recording.Event{Type: kind, Frame: recording.Int(p.Frame()), Position: recording.XY{X: float32(at.X), Y: float32(at.Y)}})
}

func TestPlayBecomesATestThatPasses(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my tests")
	fixture, starfall := gametest.Path("testdata", "recording"), gametest.Path("examples", "starfall")
	t.Run("write", func(t *testing.T) {
		for _, tc := range []struct {
			name, project, change string
			play                  func(*person)
			// want has ' for a backquote.
			want string
		}{
			{"Form", fixture, "", func(p *person) {
				p.click("name:Name")
				p.Type("A\"`x").PressKey("Backspace").Type(" time.Now")
				p.click("name:Greet")
				p.Step(60)
				p.pointAt("name:Shelf")
				p.Find("name:Shelf").Scroll(0, 2)
				p.click("text=Item 2")
				p.pointAt("%Score")
				p.mark(recording.Pick)
			}, `
	game.Find("name:Name").Fill("A\"' time.Now")
	game.Find("%Score").Expect().ToHaveText("1")
	game.Find("text=Say \"hi\" '\\n").Click()
	game.Find("name:Greeting").Expect().ToBeVisible()
	game.Find("name:Greeting").Expect().ToHaveText("Hi, A\"' time.Now")
	game.Find("name:Shelf").Scroll(0, 2)
	game.Find("text=Item 2").Click()
	game.Find("%Score").Expect().ToHaveText("1")
`},
			{"Menus", starfall, "", func(p *person) {
				p.click("text=Settings")
				hardest := p.Find("name:Difficulty").Eval("tr(get_item_text(1))").String()
				p.click("name:Volume")
				p.click("name:Difficulty")
				p.click("name:Difficulty >> text=" + hardest)
				p.click("name:Shake")
				p.Step(9)
				p.mark(recording.Pick)
				p.mark(recording.Golden)
				p.click("text=Back")
				p.click("text=Quit")
			}, `
	game.Find("text=Settings").Click()
	game.Find("name:Title").Expect().ToBeVisible()
	game.Find("name:Title").Expect().ToHaveText("Settings")
	game.Find("%Volume").SlideTo(30)
	game.Find("%Difficulty").Click()
	game.Find("%Difficulty >> text=Stormy").Click()
	game.Find("%Difficulty").Expect().ToHaveText("Stormy")
	game.Find("%Shake").Click()
	game.Find("%Shake").Expect().ToHaveText("Screen shake")
	game.Find("%Shake").Expect().Not().ToBeChecked()
	game.Advance(150 * time.Millisecond)
	game.Expect().ToMatchScreenshot("picture-1")
	game.Find("text=Back").Click()
	game.Expect().ToQuit(0, func() {
		game.Find("text=Quit").Click()
	})
`},
			{"Keys", fixture, "", func(p *person) {
				p.Step(30).KeyDown("Right").Step(19).KeyUp("Right").Step(11).PressKey("Space")
				p.KeyDown("Down").Step(5).KeyDown("Right").Step(5).KeyUp("Down").KeyUp("Right").Step(3)
				p.Gamepad(0).Tilt("left", 0.6, 0)
				p.pointAt("%Score")
				p.mark(recording.Pick)
				p.Gamepad(0).Tilt("left", 0, 0)
				p.Step(30)
			}, `
	game.Advance(500 * time.Millisecond)
	game.Hold("right", 333*time.Millisecond)
	game.Advance(183 * time.Millisecond)
	game.PressAction("drop")
	game.Sequence(
		stagehand.Press{Action: "down", For: 200 * time.Millisecond},
		stagehand.Press{Action: "right", At: 100 * time.Millisecond, For: 117 * time.Millisecond},
	)
	game.Advance(50 * time.Millisecond)
	game.Replay("testdata/keys/part-1.json",
		stagehand.At(22, func() {
			game.Find("%Score").Expect().ToHaveText("1")
		}),
	)
	game.Advance(500 * time.Millisecond)
	game.Find("%Score").Expect().ToHaveText("1")
	game.Expect().ToMatchScreenshot("end")
`},
			{"Follower", fixture, "follow", func(p *person) {
				p.MoveMouse(300, 200).Step(10).MoveMouse(200, 250).Step(10)
				p.mark(recording.Golden)
				p.Step(5)
			}, `
	game.Replay("testdata/follower.json",
		stagehand.At(22, func() {
			game.Expect().ToMatchScreenshot("picture-1")
		}),
	)
`},
		} {
			t.Run(tc.name, func(t *testing.T) {
				t.Parallel()
				test := &Test{Project: tc.project, Dir: dir, Name: tc.name, Args: strings.Fields(tc.change), Say: t.Logf}
				require.NoError(t, test.Check(false))
				p := &person{Game: stagehand.Launch(t, tc.project, stagehand.Headless(), stagehand.Seed(1), stagehand.Args(test.Args...))}
				p.StartRecording(test.Recording())
				tc.play(p)
				p.StopRecording()
				file, err := recording.Load(test.Recording())
				require.NoError(t, err)
				file.Events = append(p.marks, file.Events...)
				slices.SortStableFunc(file.Events, func(a, b recording.Event) int { return cmp.Compare(a.Frame, b.Frame) })
				require.NoError(t, file.Save(test.Recording()))

				require.NoError(t, test.FromRecording(t.Context(), false, nil))
				source, err := os.ReadFile(test.File())
				require.NoError(t, err)
				formatted, err := format.Source(source)
				require.NoError(t, err)
				assert.Equal(t, string(formatted), string(source))
				assert.Contains(t, string(source), ")\n"+strings.ReplaceAll(tc.want, "'", "`")+"}\n")
				assert.ErrorIs(t, test.Check(false), ErrExists)
			})
		}
	})
	require.NoError(t, (&Test{Dir: dir, Say: t.Logf}).MakeModule(t.Context(), ""))
	run := exec.Command("go", "test", "-v")
	run.Dir, run.Env = dir, append(os.Environ(), "STAGEHAND_UPDATE=", "STAGEHAND_SEED=fresh")
	output, err := run.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, 4, strings.Count(string(output), "--- PASS"), "%s", output)
}

func TestAGameThatDoesNotRepeatGetsNoTest(t *testing.T) {
	t.Parallel()
	test := &Test{Project: gametest.Path("testdata", "recording"), Dir: t.TempDir(), Name: "Clock", Args: []string{"wall_clock"}, Say: t.Logf}
	game := stagehand.Launch(t, test.Project, stagehand.Headless(), stagehand.Args(test.Args...))
	game.StartRecording(test.Recording())
	game.Step(5).StopRecording()
	err := test.FromRecording(t.Context(), true, nil)
	assert.ErrorContains(t, err, "/root/Main/Score: text is")
	assert.ErrorContains(t, err, "--ignore")
	assert.NoFileExists(t, test.File())
	require.NoError(t, test.FromRecording(t.Context(), true, []string{"*/Score:*"}))
	assert.FileExists(t, test.File())
}

func TestATestKeepsClearOfItsNeighbours(t *testing.T) {
	test := &Test{Project: ".", Dir: t.TempDir(), Name: "Shop"}
	require.NoError(t, os.WriteFile(filepath.Join(test.Dir, "all_test.go"), []byte("package mine\nfunc TestShop() {}\n"), 0o666))
	assert.ErrorIs(t, test.Check(true), ErrExists)
	for _, test.Name = range []string{"", "shop", "A b", "../A", "Main", "A()"} {
		assert.ErrorContains(t, test.Check(false), "not a name")
	}
	test.Name = "Other"
	require.NoError(t, test.write("is one.", []step{find("text=\u202e\n\xff`").then("Click").step()}))
	source, err := os.ReadFile(test.File())
	require.NoError(t, err)
	assert.Regexp(t, "^package mine\n", string(source))
	assert.Contains(t, string(source), `"text=\u202e\n\xff`+"`\")")
}
