package stagehand_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func widget(game *Game, kind string) *Locator {
	game.Find("name:Main").Call("build", kind)
	return game.Find("name:W")
}

func TestFill(t *testing.T) {
	bothWays(t, "widgets", func(t *testing.T, game *Game) {
		const source = "func f(a):\n\tif a[0]:\n\t\tprint(\"é😀\")\nx"
		for kind, text := range map[string]string{"line": "Zoë & 日本", "text": source, "code": source} {
			field := widget(game, kind)
			assert.Equal(t, text, field.Fill(text).Text(), kind)
			assert.Empty(t, field.Fill("").Text(), kind)
		}
		fails(t, game, ErrNotActionable, func(g *Game) { widget(g, "line").Fill("more than twelve") }, `holds "more than tw"`)
		fails(t, game, ErrNotActionable, func(g *Game) { widget(g, "text").Set("editable", false).Fill("x") }, "read-only")
		fails(t, game, ErrInvalid, func(g *Game) { widget(g, "line").Fill("a\nb") }, "one line")
		fails(t, game, ErrInvalid, func(g *Game) { widget(g, "check").Fill("x") }, "not a text field")
		fails(t, game, ErrNotActionable, func(g *Game) { widget(g, "spin").Fill("101") }, "the value is 100.0")
	}, brief)
}

func TestWidgetsHearEachInputOnce(t *testing.T) {
	selects := func(item string) func(*Locator) { return func(w *Locator) { w.Select(item) } }
	bothWays(t, "widgets", func(t *testing.T, game *Game) {
		for _, tc := range []struct {
			kind string
			act  func(*Locator)
			want []string
		}{
			{"spin", func(w *Locator) { w.Fill("12.5").SlideTo(3) }, []string{"value_changed 12.5", "value_changed 3.0"}},
			{"check", func(w *Locator) { w.Check().Check().Uncheck().Uncheck() }, []string{"toggled true", "toggled false"}},
			{"slider", func(w *Locator) { w.SlideTo(7777).SlideTo(10000).SlideTo(0) }, []string{"value_changed 7768.0", "value_changed 7777.0", "value_changed 10000.0", "value_changed 0.0"}},
			{"upright", func(w *Locator) { w.SlideTo(-0.75) }, []string{"value_changed -0.75"}},
			{"mirrored", func(w *Locator) { w.SlideTo(90) }, []string{"value_changed 90.0"}},
			{"option", func(w *Locator) { w.Select("Level 58").Select("Level 1").Select("Level 30") }, []string{"item_selected 58", "item_selected 1", "item_selected 30"}},
			{"menu_button", selects("Open"), []string{"id_pressed 1"}},
			{"menu_button", selects("Recent > Open"), []string{"id_pressed 11"}},
			{"menu_bar", selects("Autosave"), []string{"id_pressed 3"}},
			{"menu_bar", selects("File > Recent > a.txt"), []string{"id_pressed 10"}},
			{"context_menu", selects("Recent > a.txt"), []string{"id_pressed 10"}},
			{"tabs", func(w *Locator) { w.Select("Page 17").Select("Page 2") }, []string{"tab_changed 17", "tab_changed 2"}},
			{"list", func(w *Locator) { w.Select("Sword 90").Find("text=Sword 3").DoubleClick() }, []string{"item_selected 90", "item_selected 3", "item_activated 3"}},
			{"tree", func(w *Locator) { w.Select("Bat 15").Select("Zone 2 > Cave") }, []string{"Bat 15", "Cave"}},
			{"rootless", func(w *Locator) { w.Select("Bat 15").Select("Zone 2") }, []string{"Bat 15", "Zone 2"}},
			{"links", func(w *Locator) { w.Select("rules").Select("end").Select("afterwards").Find("text:the map").Click() },
				[]string{"meta_clicked r", "meta_clicked e", "meta_clicked late", "meta_clicked m"}},
			{"files", selects("saves/slot1.dat"), []string{"file_selected user://saves/slot1.dat"}},
			{"files", func(w *Locator) { w.Set("file_mode", 4).Fill("new.dat").Find("text=Save").Click() }, []string{"file_selected user://new.dat"}},
			{"dialog", func(w *Locator) { w.Find("text:OK").Click() }, []string{"confirmed"}},
			{"dialog", func(w *Locator) { w.Close().Expect().ToBeHidden() }, []string{"canceled"}},
			{"context_menu", func(w *Locator) { w.Close() }, []string{}},
		} {
			t.Run(tc.kind, func(t *testing.T) {
				tc.act(widget(game.For(t), tc.kind))
				assert.Equal(t, tc.want, heard(game))
			})
		}
	}, Timeout(time.Second))
}

func TestWidgetsRefuse(t *testing.T) {
	t.Parallel()
	game := headless(t, "widgets", brief)
	for _, tc := range []struct {
		widget, item string
		kind         Kind
		words        string
	}{
		{"option", "Level 2", ErrNotActionable, `"Level 2" is disabled`},
		{"option", "Level 99", ErrUnknown, `"Level 0", "Level 1"`},
		{"menu_bar", "Print", ErrNotActionable, "disabled"},
		{"menu_button", "Recent > b.txt", ErrUnknown, `did you mean "Recent > a.txt"?`},
		{"tabs", "Page 1", ErrNotActionable, "disabled"},
		{"list", "Sword 1", ErrNotActionable, "disabled"},
		{"tree", "Bat 1", ErrNotActionable, "disabled"},
		{"tree", "Cave", ErrAmbiguous, "World > Zone 1 > Cave"},
		{"links", "Read", ErrUnknown, `"rules", "the map"`},
		{"files", "saves/slot2.dat", ErrUnknown, `did you mean "slot1.dat"?`},
		{"check", "x", ErrInvalid, "no items"},
	} {
		fails(t, game, tc.kind, func(g *Game) { widget(g, tc.widget).Select(tc.item) }, tc.words)
		assert.Empty(t, heard(game))
		game.Find("class:PopupMenu").Expect().Within(0).ToBeHidden()
	}
	fails(t, game, ErrNotActionable, func(g *Game) {
		option := widget(g, "option")
		option.Eval("item_selected.connect(select.bind(0).unbind(1))")
		option.Select("Level 1")
	}, `the choice is now "Level 0"`)
	widget(game, "list").Set("select_mode", 2).Select("Sword 2").Select("Sword 2").Find("text=Sword 2").Expect().Within(0).ToBeSelected()
	fails(t, game, ErrInvalid, func(g *Game) { widget(g, "upright").SlideTo(0.3) }, "steps of 0.25")
	fails(t, game, ErrInvalid, func(g *Game) { widget(g, "upright").SlideTo(2) }, "-1.0 to 1.0")
	fails(t, game, ErrNotActionable, func(g *Game) { widget(g, "slider").Set("editable", false).SlideTo(2) }, "disabled")
	fails(t, game, ErrNotActionable, func(g *Game) { widget(g, "radio").Check().Uncheck() }, "did not change")
}

func TestItemsAreFoundLikeNodes(t *testing.T) {
	t.Parallel()
	game := headless(t, "widgets", brief)
	tree := widget(game, "tree")
	tree.Find("text=Cave").Expect().ToHaveCount(20)
	bat := game.Find("text=Zone 3 >> role:tree_item").Filter("text:Bat")
	bat.Expect().ToBeHidden()
	tree.Select("Bat 3")
	bat.Expect().ToBeSelected()
	game.Find("text=Tame 3").Check().Expect().ToHaveProperty("checked", true)

	widget(game, "option").Click()
	game.Find("text=Level 2").Expect().Not().ToBeEnabled()
	game.Find("text=Level 0").Click()
	game.Find("role:menu_item").Expect().ToBeHidden()
}

func TestWindowsAndFocus(t *testing.T) {
	bothWays(t, "widgets", func(t *testing.T, game *Game) {
		widget(game, "windows")
		game.Find("name:Field10").Fill("right")
		game.Find("name:Field01").Focus().Expect().ToBeFocused()
		game.Find("name:Field10").Expect().Not().ToBeFocused()
		game.Type("left")
		assert.Equal(t, "left", game.Find("name:Field01").Text())
		game.Find("name:Window1").Focus().Close()
		assert.Equal(t, []string{"close_requested"}, heard(game))
		fails(t, game, ErrNotActionable, func(g *Game) { g.Find("name:Field11").Set("focus_mode", 0).Focus() }, "does not reach")

		assert.Equal(t, "Saves the game", widget(game, "tip").Tooltip())
		fails(t, game, ErrNotFound, func(g *Game) { widget(g, "check").Tooltip() }, "no tooltip")

		game.Resize(2560, 1440).Resize(300, 200).Resize(2400, 1300)
		game.Expect().Throughout(100 * time.Millisecond).ToSatisfy("get_visible_rect().size == Vector2(2400, 1300)")
		widget(game, "check").Set("position", Vector2{X: 2100, Y: 1200}).Check().Expect().ToSatisfy("get_global_rect().has_point(get_global_mouse_position())")
		fails(t, game, ErrNotActionable, func(g *Game) {
			g.Find("/root").Set("min_size", Vector2i{X: 500, Y: 500})
			g.Resize(100, 100)
		}, "500x500")
	}, Timeout(time.Second))
}

func TestTreeGolden(t *testing.T) {
	bothWays(t, "widgets", func(t *testing.T, game *Game) {
		widget(game, "form").Find("name:Go").Click()
		assert.Equal(t, `static_text "Sign \"in\""
text_field "Password" = "•••"
slider "Volume" = "80"
slider = "0"
check_box "Music" [checked]
button "Close" [disabled]
tab_bar
  tab "One" [selected]
  tab "Two"
button "Go" [focused]
`, game.Tree())
		widget(game, "dialog")
		game.Expect().ToMatchTree("dialog")
		game.Find("name:W").Set("title", "Really?")
		fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToMatchTree("dialog") }, "Really?")
	})
}

func TestAudits(t *testing.T) {
	t.Parallel()
	game := headless(t, "widgets", brief)
	widget(game, "form")
	game.Expect().ToHaveReadableText()
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToBeReachableByGamepad() }, "nothing has the focus")
	game.Find("name:Go").Click()
	game.Expect().ToBeReachableByGamepad()
	game.Find("name:Go").Set("focus_neighbor_top", ".")
	game.Expect().ToBeReachableByKeyboard()
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToBeReachableByGamepad() }, "/root/Main/W/Volume (HSlider): no move of the focus leads here")
	game.Find("text:Music").Set("focus_mode", 0)
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToBeReachableByKeyboard() }, "found 1 at fault", "takes no focus")

	widget(game, "bad_text")
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToHaveReadableText() },
		"found 5 at fault", "W/Key", "translation key", "W/Far", "runs off the screen", "W/Clipped", "W/Wrapped", "W/Trimmed")
	widget(game, "list").Expect().ToHaveReadableText()
	fails(t, game, ErrAssertion, func(g *Game) { widget(g, "list").Set("size.x", 60).Expect().ToHaveReadableText() }, "too long")
	fails(t, game, ErrAssertion, func(g *Game) { widget(g, "tabs").Set("position.x", 2000).Expect().ToHaveReadableText() }, "off screen")
	fails(t, game, ErrAssertion, func(g *Game) { widget(g, "slider").Expect().ToHaveReadableText() }, "no visible text")
}
