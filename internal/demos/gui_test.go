package demos

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestControlGallery(t *testing.T) {
	t.Parallel()
	game := launch(t, "gui/control_gallery")
	named := func(name string) *stagehand.Locator { return game.Find("name:" + name) }

	named("Button").Expect().ToEmit("pressed", func() { game.Find("text=Button").Click() })
	assert.NotEmpty(t, named("LinkButton").Click().Tooltip())
	named("ColorPickerButton").Click().Find("class:ColorPicker >> class:LineEdit").Filter("text:/^[0-9a-f]{6,8}$/").Fill("00ff00")
	game.PressKey("Enter")
	named("ColorPickerButton").Expect().ToHaveProperty("color", stagehand.Color{G: 1, A: 1})
	named("ColorPickerButton").Find("class:PopupPanel").Expect().ToBeHidden()
	game.Find("text=CheckBox").Check().Uncheck()
	game.Find("text=CheckButton").Check().Uncheck()
	for _, field := range []string{"LineEdit", "TextEdit", "CodeEdit"} {
		named(field).Fill("if (é):").Expect().ToHaveText("if (é):")
	}
	for i := 7; i > 0; i-- {
		game.Find("class:TabContainer").Select(fmt.Sprint("Tab ", i))
		game.Find(fmt.Sprintf("text:Tab %d is", i)).Expect().ToBeVisible()
	}

	named("SpinBox").SlideTo(42)
	named("HSlider").SlideTo(17)
	frame := game.Find("class:GraphFrame")
	before, corner := frame.Get("position_offset").Vector2(), frame.Bounds().Position
	game.MoveMouse(corner.X+40, corner.Y+15).MouseDown(stagehand.LeftButton).MoveMouseBy(-40, 0).MouseUp(stagehand.LeftButton)
	assert.Less(t, frame.Get("position_offset").Vector2().X, before.X)
	game.Find("class:GraphEdit").Expect().ToEmit("scroll_offset_changed", func() { game.Find("class:GraphEdit >> class:VScrollBar").DragBy(0, 10) })

	named("OptionButton").Select("Item 2").Expect().ToHaveText("Item 2")
	assert.ErrorIs(t, game.Try(t.Context(), func(g *stagehand.Game) { g.Find("name:OptionButton").Select("Disabled Item") }), stagehand.ErrNotActionable)
	menu := named("MenuButton").Find("class:PopupMenu").Watch("index_pressed")
	named("MenuButton").Select("Action Item").Select("Checkbox Item 2").Select("Radio Item 2")
	menu.Expect().ToHaveCount(3)
	game.Find("text:assigned 3").Check()
	game.Find("text:assigned 2").Check()
	game.Find("text:assigned 3").Expect().Not().ToBeChecked()
	named("ItemList").Select("ItemList - Item 3 with icon assigned").Find("text:Item 3").Expect().ToBeSelected()
	named("Tree").Select("Tree - TreeItem 1 Child").Find("text:1 Child").Expect().ToBeSelected()
	for _, foldable := range game.Find("class:FoldableContainer").All() {
		folded := foldable.Get("folded").Bool()
		title := foldable.Hover().Bounds().Position
		game.ClickAt(title.X+20, title.Y+10)
		foldable.Expect().ToSatisfy(fmt.Sprintf("folded != %v or foldable_group.get_expanded_container() == self", folded))
	}
	game.Expect().ToMatchTree("after")
}

func TestDragAndDrop(t *testing.T) {
	t.Parallel()
	game := launch(t, "gui/drag_and_drop")
	swatches := game.Find("name:GridContainer >> name:ColorPickerButton?").All()
	first := swatches[0].Get("color")
	for i, swatch := range swatches[1:] {
		swatch.Expect().Not().ToHaveProperty("color", first)
		swatches[i].DragTo(swatch)
		swatch.Expect().ToHaveProperty("color", first)
	}
}

func TestInputMapping(t *testing.T) {
	t.Parallel()
	game := launch(t, "gui/input_mapping")
	for i, button := range game.Find("name:RemapButton").All() {
		key := string(rune('J' + i))
		button.Click().Expect().ToHaveText("<press a key>")
		game.PressKey(key)
		button.Expect().ToHaveText(key)
	}
	game.Restart().KeyDown("J")
	game.Find("name:RemapButton").First().Expect().ToSatisfy("Input.is_action_pressed(action)")
}

func TestMultipleResolutions(t *testing.T) {
	t.Parallel()
	game := launch(t, "gui/multiple_resolutions")
	row := func(name string) *stagehand.Locator { return game.Find("name:" + name) }
	for _, mode := range []string{"Viewport", "Disabled", "Canvas Items (2D)"} {
		row("WindowStretchMode").Find("name:OptionButton").Select(mode)
		for _, size := range [][2]int{{1000, 700}, {700, 900}} {
			game.Resize(size[0], size[1])
			row("GUIMargin").Find("name:HSlider").SlideTo(float64(size[0] / 100))
			row("GUIMargin").Find("name:Value").Expect().ToContainText(fmt.Sprint(size[0] / 100))
		}
	}
	for _, choice := range [][2]string{
		{"WindowStretchAspect", "Keep"}, {"WindowBaseSize", "1280×720 (16:9)"}, {"WindowStretchAspect", "Ignore"}, {"WindowStretchAspect", "Expand"},
		{"WindowBaseSize", "648×648 (1:1)"}, {"WindowStretchScaleMode", "Integer"}, {"GUIMaxAspectRatio", "4:3"}, {"WindowStretchScaleMode", "Fractional"},
	} {
		row(choice[0]).Find("name:OptionButton").Select(choice[1]).Expect().ToHaveText(choice[1])
	}
	row("WindowScaleFactor").Find("name:HSlider").SlideTo(1.25)
	game.Expect().ToHaveProperty("content_scale_factor", 1.25)
}
