package stagehand_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// BenchmarkAction reports the wall time that each action takes beyond its frames,
// which are timed on the same scene.
func BenchmarkAction(b *testing.B) {
	both := func(first, second func(*Locator)) func(*Locator, int) {
		return func(l *Locator, i int) { []func(*Locator){first, second}[i%2](l) }
	}
	always := func(act func(*Locator) *Locator) func(*Locator, int) { return func(l *Locator, _ int) { act(l) } }
	selects := func(a, b string) func(*Locator, int) {
		return both(func(l *Locator) { l.Select(a) }, func(l *Locator) { l.Select(b) })
	}
	var game *Game
	for _, tc := range []struct {
		name, project, scene string
		act                  func(l *Locator, i int)
	}{
		{"Click", "widgets", "check", always((*Locator).Click)},
		{"DoubleClick", "widgets", "check", always((*Locator).DoubleClick)},
		{"Tap", "widgets", "check", always((*Locator).Tap)},
		{"Swipe", "widgets", "list", func(l *Locator, _ int) { l.Swipe(0, -30) }},
		{"Fill", "widgets", "text", func(l *Locator, _ int) { l.Fill("A line of forty characters, more or less") }},
		{"SlideTo", "widgets", "slider", func(l *Locator, i int) { l.SlideTo(float64(i % 10000)) }},
		{"SelectOption", "widgets", "option", selects("Level 58", "Level 1")},
		{"SelectSubmenu", "widgets", "menu_bar", selects("File > Recent > a.txt", "Autosave")},
		{"SelectTab", "widgets", "tabs", selects("Page 17", "Page 2")},
		{"SelectListItem", "widgets", "list", selects("Sword 90", "Sword 3")},
		{"SelectRow", "widgets", "tree", selects("Bat 15", "Bat 2")},
		{"SelectLink", "widgets", "links", selects("rules", "end")},
		{"PressKey", "widgets", "text", func(*Locator, int) { game.PressKey("Ctrl+S") }},
		{"Gamepad", "widgets", "text", func(*Locator, int) { game.Gamepad(0).Press("A") }},
		{"Tree", "widgets", "form", func(*Locator, int) { game.Tree() }},
		{"DragTo", "world", "cards", func(l *Locator, _ int) { l.DragTo(game.Find("name:Slot")) }},
		{"ClickArea2D", "world", "area", always((*Locator).Click)},
		{"ClickSprite", "world", "ring", always((*Locator).Click)},
		{"ClickBody3D", "world", "body", always((*Locator).Click)},
		{"ClickMesh", "world", "torus", always((*Locator).Click)},
		{"ClickOnSurface", "world", "surface", always((*Locator).Click)},
	} {
		b.Run(tc.name, func(b *testing.B) {
			game = drawn(b, tc.project)
			target := map[string]func(*Game, string) *Locator{"widgets": widget, "world": world}[tc.project](game, tc.scene)
			began := time.Now()
			game.Step(1000)
			perFrame, first := time.Since(began)/1000, game.Frame()
			for i := 0; b.Loop(); i++ {
				tc.act(target, i)
			}
			beyond := b.Elapsed() - perFrame*time.Duration(game.Frame()-first)
			gametest.AtMost(b, 20, beyond.Seconds()*1000/float64(b.N), "ms-beyond-frames")
		})
	}
}

// BenchmarkMatch1080p times a passing assertion, and the engine's own draw and
// read of the same picture.
func BenchmarkMatch1080p(b *testing.B) {
	game := Launch(b, "../examples/starfall", Size(1920, 1080))
	game.Find("/root").Set("content_scale_aspect", 0)
	b.Chdir(b.TempDir())
	b.Setenv("STAGEHAND_UPDATE", "1")
	game.Expect().ToMatchScreenshot("menu")
	b.Setenv("STAGEHAND_UPDATE", "")
	var match, draw time.Duration
	for b.Loop() {
		began := time.Now()
		game.Step(1).Expect().ToMatchScreenshot("menu")
		match += time.Since(began)
		began = time.Now()
		game.Step(1).Eval("get_texture().get_image().get_width()")
		draw += time.Since(began)
	}
	gametest.AtMost(b, 30, (match-draw).Seconds()*1000/float64(b.N), "ms-beyond-draw")
}

// BenchmarkTracing plays the same steps with and without a recording, turn about.
func BenchmarkTracing(b *testing.B) {
	for name, play := range map[string]func(*Game){
		"play": func(g *Game) {
			g.Find("text:Restart").Click().Expect().ToBeFocused()
			g.Hold("jump", 250*time.Millisecond)
		},
		"reads": func(g *Game) { g.Find("name:Main").Get("frames") },
	} {
		b.Run(name, func(b *testing.B) {
			game := drawn(b, "menu")
			var spent [2]time.Duration
			round := func(i int) {
				began := time.Now()
				for range 10 {
					play(game)
				}
				spent[i] += time.Since(began)
			}
			for b.Loop() {
				round(0)
				game.Untraced(func() { round(1) })
			}
			gametest.AtMost(b, 1.1, float64(spent[0])/float64(spent[1]), "x-untraced")
		})
	}
}

// BenchmarkLargeTree has 50,000 nodes and then ten times as many, a tenth of them
// labels. A node comes and goes on every frame, as bullets do.
func BenchmarkLargeTree(b *testing.B) {
	for _, nodes := range []int{50_000, 500_000} {
		b.Run(fmt.Sprint(nodes, "Nodes"), func(b *testing.B) { largeTree(b, nodes) })
	}
}

func largeTree(b *testing.B, nodes int) {
	const frames = 500 * time.Second / 60
	game := headless(b, "large", HangTimeout(time.Minute))
	game.Find("name:Main").Set("churning", true).Call("build", nodes)
	// Renaming a node drops what earlier finds have left in the index.
	afresh := func() *Game {
		game.Eval("get_child(-1).get_child(0).set_name(str(randi()))")
		return game
	}
	for _, tc := range []struct {
		name   string
		target time.Duration
		act    func()
	}{
		{"FirstFindByName", 20 * time.Millisecond, func() { afresh().Find("name:N250_50").Count() }},
		{"FirstFindByText", 20 * time.Millisecond, func() { afresh().Find("text:Go on").Count() }},
		{"WaitByName", frames / 10, func() { game.Find("name:Go").Expect().Throughout(frames).ToBeVisible() }},
		{"WaitByText", frames / 10, func() { game.Find("text:Go on").Expect().Throughout(frames).ToBeVisible() }},
		{"Tree", 500 * time.Millisecond, func() { game.Tree() }},
		{"InspectAll", 500 * time.Millisecond, func() { game.Find("/root").Inspect(Inspection{Limit: 1, Depth: 50}) }},
	} {
		b.Run(tc.name, func(b *testing.B) {
			for b.Loop() {
				tc.act()
			}
			allowed := map[int]time.Duration{50_000: 1, 500_000: 12}[nodes] * tc.target
			gametest.AtMost(b, float64(allowed.Milliseconds()), b.Elapsed().Seconds()*1e3/float64(b.N), "ms")
		})
	}
}

// BenchmarkLargeProject launches a project of 10,000 files, 2,000 of them scripts,
// and the same game without them, turn about.
func BenchmarkLargeProject(b *testing.B) {
	dirs := []string{copyProject(b, "repeat", "large"), copyProject(b, "repeat", "small")}
	for i := range 10_000 {
		name, text := fmt.Sprintf("data/%d/%d.txt", i/100, i), "data"
		if i%5 == 0 {
			name, text = fmt.Sprintf("code/%d/%d.gd", i/500, i), "extends Node\n"+strings.Repeat("# A line of a script.\n", 200)
		}
		if i%100 == 0 {
			text += "var now := Time.get_ticks_msec()\n"
		}
		write(b, filepath.Join(dirs[0], name), text)
	}
	launch := func(dir string) time.Duration {
		began := time.Now()
		instance, err := Start(b.Context(), dir, Headless())
		require.NoError(b, err)
		defer instance.Close()
		return time.Since(began)
	}
	time.Sleep(3 * time.Second) // Fresher files are read anew on each launch.
	launch(dirs[0])
	var more time.Duration
	for b.Loop() {
		more += launch(dirs[0]) - launch(dirs[1])
	}
	gametest.AtMost(b, 100, more.Seconds()*1000/float64(b.N), "ms-more")
}
