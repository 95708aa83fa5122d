package editor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
	. "github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

func TestEditing(t *testing.T) {
	t.Parallel()
	dir := workshop(t)
	s := scenes{t, Launch(t, dir, stagehand.Headless())}
	assert.Equal(t, "res://level.tscn", s.ed.CloseScene(false).Path)
	fails(t, s.ed, stagehand.ErrInvalid, "no scene is open", func(ed *Editor) { ed.Tree(".", 1) })

	s.on("a batch is one step", "Node2D", func(t *testing.T, ed *Editor) {
		first := 0
		made := step(t, ed,
			AddNode(".", "Menu", "VBoxContainer", nil),
			AddNode("Menu", "Go", "Button", Props{"text": "Go; now", "tooltip_text": `"a\nb"`, "unique_name_in_owner": true, "theme_override_colors/font_color": "Color(1, 0, 0, 1)"}),
			Edit{Op: "add_node", Parent: ".", Type: "Node2D", Script: "level.gd", Index: &first, Properties: Props{"speed": 2, "hero": `NodePath("..")`}},
			AddNode(".", "", "Gauge", Props{"level": "3", "position:x": 5, "metadata/note": "hello"}),
			InstanceScene(".", "", "coin.tscn", Props{"position": stagehand.Vector2{X: 1, Y: 2}}),
			ConnectSignal("%Go", "pressed", "Node2D", "_on_timeout", 7),
			AddToGroup("Coin", "loot"))
		assert.Equal(t, "Menu/Go", made.Outcomes[1].Path)
		assert.Equal(t, `"Go; now"`, ed.Get(made.Outcomes[1].Handle, "text"))
		assert.Contains(t, ed.Status().Unsaved, made.Path)
		assert.False(t, ed.Apply(SetProperties("Gauge", Props{"level": 3})).Changed)
		text := reopen(t, ed)
		for _, want := range []string{"unique_name_in_owner = true", `method="_on_timeout" binds= [7]`, `groups=["loot"] instance=`, `metadata/note = "hello"`, "position = Vector2(5, 0)", `hero = NodePath("..")`} {
			assert.Contains(t, text, want)
		}
		assert.NotContains(t, text, "Shine")
		root := ed.Tree(".", -1).Root
		assert.Equal(t, "res://level.gd", root.Children[0].Script)
		assert.Equal(t, "res://coin.tscn", root.Children[3].Instance)
		assert.Equal(t, []Connection{{Signal: "pressed", Target: "Node2D", Method: "_on_timeout"}}, ed.Inspect("%Go").Connections)
		assert.Equal(t, map[string]string{"script": `Resource("res://level.gd")`, "speed": "2.0", "hero": `NodePath("..")`, "goal": `NodePath("")`}, ed.Inspect("Node2D").Properties)
		step(t, ed, DisconnectSignal("%Go", "pressed", "Node2D", "_on_timeout"))
		step(t, ed, RemoveFromGroup("Coin", "loot"))
		step(t, ed, SetProperties("Gauge", Props{"script": nil, "metadata/other": 1, "metadata/note": nil}))
		step(t, ed, SetProperties("%Go", Props{"theme_override_font_sizes/font_size": 9}))
	})

	s.on("paths and handles follow a node", "level.tscn", func(t *testing.T, ed *Editor) {
		hero := ed.Inspect("%Hero").Object.Handle
		step(t, ed, RenameNode(hero, "Knight"))
		step(t, ed, MoveNode(hero, "."))
		assert.Equal(t, "Knight", ed.Inspect(hero).Object.Path)
		first := 0
		step(t, ed, Edit{Op: "move_node", Node: "%Knight", Index: &first})
		text := reopen(t, ed)
		for _, want := range []string{`hero = NodePath("Knight")`, `goal = NodePath("Knight/Coin")`, `path = NodePath("Knight:position")`, `from="Knight/Clock"`, "unique_name_in_owner"} {
			assert.Contains(t, text, want)
		}
		fails(t, ed, stagehand.ErrNotFound, "handle", func(ed *Editor) { ed.Inspect(hero) })
	})

	s.on("a removal is undone in the file too", "level.tscn", func(t *testing.T, ed *Editor) {
		before := reopen(t, ed)
		ed.Select("%Hero")
		ed.DryRun().Apply(RemoveNode("World"))
		assert.Len(t, ed.Selection(), 1)
		made := step(t, ed, RemoveNode("World"))
		ed.SaveScene()
		assert.NotContains(t, read(t, ed, made.Path[len("res://"):]), "connection")
		ed.Undo()
		assert.Equal(t, "World", ed.Inspect(made.Outcomes[0].Handle).Object.Path)
		assert.Equal(t, before, reopen(t, ed))
	})

	s.on("a copy keeps instances and connections", "level.tscn", func(t *testing.T, ed *Editor) {
		assert.Equal(t, "World/Hero2", step(t, ed, CopyNode("%Hero", "")).Outcomes[0].Path)
		step(t, ed, Edit{Op: "copy_node", Node: "%Hero/Coin", Parent: ".", Name: "Spare", Properties: Props{"visible": false}})
		text := reopen(t, ed)
		assert.Regexp(t, `name="Coin" parent="World/Hero2".* instance=.*\nposition = Vector2\(3, 4\)\n\n`, text)
		assert.Regexp(t, `name="Spare" parent="\.".* instance=.*\nvisible = false\n`, text)
		assert.Contains(t, text, `from="World/Hero2/Clock" to="."`)
		assert.NotContains(t, text, "Blink")
		assert.Equal(t, "World/Hero", ed.Inspect("%Hero").Object.Path)
	})

	s.on("a setter's other changes are undone", "Control", func(t *testing.T, ed *Editor) {
		step(t, ed, AddNode(".", "Sheet", "Sprite2D", Props{"frame": 3, "hframes": 4}), AddNode(".", "Box", "HBoxContainer", nil),
			AddNode(".", "Sign", "Label", Props{"position": "Vector2(30, 40)"}))
		step(t, ed, SetProperties("Sheet", Props{"hframes": 2}))
		step(t, ed, SetProperties("Sheet", Props{"global_position": "Vector2(8, 9)"}))
		step(t, ed, SetProperties("Sign", Props{"layout_mode": 1, "anchors_preset": 15}))
		step(t, ed, MoveNode("Sign", "Box"))
	})

	s.on("a refusal changes nothing", "level.tscn", func(t *testing.T, ed *Editor) {
		outside := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(outside, "far.gd"), []byte("extends Node\n"), 0o666))
		require.NoError(t, os.Symlink(outside, filepath.Join(dir, "link")))
		defer os.Remove(filepath.Join(dir, "link"))
		before, nine := revision(ed), 9
		set := func(name string, value any) Edit { return SetProperties("%Hero", Props{name: value}) }
		for words, edit := range map[string]Edit{
			`did you mean "World/Hero"?`:        RemoveNode("World/Hreo"),
			`did you mean "Sprite2D"?`:          AddNode(".", "A", "Sprit2D", nil),
			`did you mean "position"?`:          set("positon", 1),
			`did you mean "timeout"?`:           ConnectSignal("%Hero/Clock", "timeot", ".", "hide"),
			`did you mean "_on_timeout"?`:       ConnectSignal("%Hero/Clock", "timeout", ".", "on_timeout"),
			`did you mean "res://coin.tscn"?`:   InstanceScene(".", "", "con.tscn", nil),
			`did you mean "remove_node"?`:       {Op: "remove_nod"},
			"remove_node takes no name":         {Op: "remove_node", Node: "World", Name: "A"},
			`no node ".."`:                      SetProperties("..", Props{"visible": false}),
			`no property "no/such"`:             set("no/such", 1),
			"already connected":                 ConnectSignal("%Hero/Clock", "timeout", ".", "_on_timeout"),
			"connection comes from an instance": DisconnectSignal("%Hero/Coin", "renamed", "%Hero/Coin", "show"),
			"group comes from an instanced":     RemoveFromGroup("%Hero/Coin", "coins"),
			`"Vector2(1" is not a Vector2`:      set("position", "Vector2(1"),
			`"1 2" is not a float`:              set("rotation", "1 2"),
			"1.5 does not fit the type int":     set("z_index", 1.5),
			"does not fit the type Texture2D":   set("texture", New("Curve", nil)),
			"the engine refused":                set("frame", 5),
			"is not a Texture2D in Godot's":     set("texture", `Object(GDScript,"script/source":"")`),
			"is not a value":                    ConnectSignal(".", "ready", ".", "hide", `[Object (Node)]`),
			"a script cannot be made":           set("script", New("GDScript", nil)),
			"a script cannot be made or":        SetProperties(".", Props{"script:source_code": "pass"}),
			`"../x.gd" leads out`:               set("script", `Resource("../x.gd")`),
			`"res://link/far.gd" leads out`:     set("script", "res://link/far.gd"),
			"does not fit a Timer":              SetProperties("%Hero/Clock", Props{"script": "level.gd"}),
			"is not a Node":                     AddNode(".", "A", "Curve", nil),
			"it is abstract":                    AddNode(".", "A", "CanvasItem", nil),
			`already has a node "World"`:        AddNode(".", "World", "Node", nil),
			"cannot be a node's name":           RenameNode("World", "a/b"),
			"below itself":                      MoveNode("World", "%Hero"),
			"index 9 is not from 0 to 2":        {Op: "move_node", Node: "World", Index: &nine},
			"root cannot be removed":            RemoveNode("."),
			"an instance of res://coin.tscn":    SetProperties("%Hero/Coin/Shine", Props{"visible": false}),
			"cannot contain itself":             InstanceScene(".", "", ed.Status().Scene, nil),
			"not a @tool script":                Call(".", "_on_timeout"),
			"wrong number of arguments":         Call("%Hero", "rotate"),
		} {
			err := ed.Try(t.Context(), func(ed *Editor) { ed.Apply(AddNode(".", "First", "Node", nil), RenameNode("Player", "Second"), edit) })
			assert.ErrorContains(t, err, "edit 3 of 3: ", words)
			assert.ErrorContains(t, err, words)
			require.Equal(t, before, revision(ed), words)
		}
		fails(t, ed, ErrConflict, "expected revision", func(ed *Editor) { ed.IfRevision("0").Apply(RemoveNode("World")) })
		assert.NotContains(t, ed.Status().Unsaved, ed.Status().Scene)
		fails(t, ed, stagehand.ErrNotActionable, "nothing to undo", func(ed *Editor) { ed.Undo() })
	})

	s.on("an inherited scene", "hard.tscn", func(t *testing.T, ed *Editor) {
		fails(t, ed, stagehand.ErrInvalid, "inherited from res://level.tscn", func(ed *Editor) { ed.Apply(RemoveNode("%Hero")) })
		step(t, ed, SetProperties("%Hero", Props{"visible": false}), AddNode("%Hero", "Hat", "Node", nil), RenameNode("%Hero/Hat", "Cap"))
		assert.NotContains(t, reopen(t, ed), "Clock")
	})

	s.on("code", "Node", func(t *testing.T, ed *Editor) {
		ed.Apply(AddNode(".", "Gauge", "Gauge", nil))
		assert.Equal(t, "4", step(t, ed, Call("Gauge", "fill", 4)).Outcomes[0].Value)
		ed.SaveScene()
		assert.False(t, ed.Apply(Call("Gauge", "get_index")).Changed)
		const script = "func run(scene):\n\tawait scene.get_tree().process_frame\n\tscene.get_child(0).level = 9\n\treturn [scene.name, Vector2.ONE]"
		ed.DryRun().RunScript(script)
		assert.Equal(t, "4", ed.Get("Gauge", "level"))
		assert.Equal(t, `[&"Root", Vector2(1, 1)]`, ed.RunScript(script).Outcomes[0].Value)
		assert.Contains(t, ed.Status().Unsaved, "res://code.tscn")
		fails(t, ed, stagehand.ErrInvalid, "line 2", func(ed *Editor) { ed.RunScript("func run():\n\tnothing()") })
		fails(t, ed, stagehand.ErrGame, "line 2", func(ed *Editor) { ed.RunScript("func run(scene):\n\tscene.nothing()") })
		fails(t, ed, stagehand.ErrGame, "nothing", func(ed *Editor) {
			ed.RunScript("func run(scene):\n\tawait scene.get_tree().process_frame\n\tscene.nothing()")
		})
		fails(t, ed, stagehand.ErrGame, "res://gauge.gd:8: the level is negative", func(ed *Editor) { ed.Apply(SetProperties("Gauge", Props{"level": -1})) })
		assert.Contains(t, ed.Class("Gauge").Methods, "fill(amount: int) -> int")
		assert.Contains(t, ed.Class("Timer").Properties, Property{Name: "one_shot", Type: "bool", Default: "false"})
	})

	s.on("a script that changes on disk", "Timer", func(t *testing.T, ed *Editor) {
		script := filepath.Join(dir, "later.gd")
		require.NoError(t, os.WriteFile(script, []byte("extends Node\n@export var first := 1\n"), 0o666))
		ed.Apply(SetProperties(".", Props{"script": "later.gd", "first": 5}))
		require.NoError(t, os.WriteFile(script, []byte("extends Node\n@export var first := 1\n@export var second := 2\nfunc ring(): pass\n"), 0o666))
		step(t, ed, ConnectSignal(".", "timeout", ".", "ring"), SetProperties(".", Props{"second": 6}))
		assert.Contains(t, reopen(t, ed), "first = 5\nsecond = 6")
		assert.Contains(t, read(t, ed, "later.gd"), "ring")
	})

	s.on("files", "Node", func(t *testing.T, ed *Editor) {
		ed.Apply(AddNode(".", "Child", "Node", nil))
		fails(t, ed, ErrConflict, "unsaved changes", func(ed *Editor) { ed.CloseScene(false) })
		fails(t, ed, ErrConflict, "exists", func(ed *Editor) { ed.SaveSceneAs("coin.tscn", false) })
		fails(t, ed, ErrConflict, "exists", func(ed *Editor) { ed.CreateScene("coin.tscn", "A", "Node", false) })
		fails(t, ed, ErrConflict, "is open", func(ed *Editor) { ed.CreateScene("files.tscn", "A", "Node", true) })
		fails(t, ed, ErrConflict, "res://level.tscn", func(ed *Editor) { ed.DeleteFile("coin.tscn") })
		fails(t, ed, stagehand.ErrInvalid, "leads out", func(ed *Editor) { ed.SaveSceneAs(filepath.Join(dir, "../out.tscn"), false) })
		assert.True(t, ed.DryRun().SaveSceneAs("coin.tscn", true).Replaces)
		assert.Equal(t, "res://deep/down/moved.tscn", ed.SaveSceneAs(filepath.Join(dir, "deep/down/moved.tscn"), false).Path)
		assert.NotContains(t, read(t, ed, "files.tscn"), "Child")

		ed.CreateResource("deep/ball.tres", "CircleShape2D", Props{"radius": 4}, false)
		assert.Equal(t, []Asset{{Path: "res://deep/ball.tres", Type: "CircleShape2D"}}, ed.Assets("deep", "Shape2D"))
		ed.Apply(SetProperties("res://deep/ball.tres", Props{"radius": 5}))
		ed.Apply(SetProperties("res://deep/ball.tres", Props{"radius": 6}))
		ed.Undo()
		assert.Contains(t, ed.Status().Unsaved, "res://deep/ball.tres")
		assert.Contains(t, read(t, ed, "deep/ball.tres"), "radius = 4")
		ed.SaveResource("deep/ball.tres")
		assert.Contains(t, read(t, ed, "deep/ball.tres"), "radius = 5")
		ed.CreateResource("deep/ball.tres", "CircleShape2D", Props{"radius": 7}, true)
		assert.Equal(t, "7.0", ed.Get("res://deep/ball.tres", "radius"))
		ed.DeleteFile("deep/ball.tres")
		assert.NoFileExists(t, filepath.Join(dir, "deep/ball.tres"))

		require.NoError(t, os.WriteFile(filepath.Join(dir, "dot.svg"), []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`), 0o666))
		assert.Len(t, ed.Rescan().Assets(".", "Texture2D"), 1)
		step(t, ed, AddNode(".", "Dot", "Sprite2D", Props{"texture": "res://dot.svg"}))
		fails(t, ed, stagehand.ErrInvalid, "would not be saved", func(ed *Editor) { ed.Apply(SetProperties("Dot", Props{"texture:resource_name": "a"})) })
		ed.CloseScene(true)
		assert.NotContains(t, read(t, ed, "deep/down/moved.tscn"), "Dot")
	})

	s.on("extensions in capitals", "Node", func(t *testing.T, ed *Editor) {
		ed.CreateResource("used.tres", "CircleShape2D", nil, false)
		ed.CreateScene("LOUD.TSCN", "Loud", "CollisionShape2D", false)
		ed.Apply(SetProperties(".", Props{"shape": "used.tres", "material": New("CanvasItemMaterial", nil)}), InstanceScene(".", "", "extensions_in_capitals.tscn", nil))
		reopen(t, ed)
		ed.Apply(SetProperties(".", Props{"material:blend_mode": 1}))
		assert.Contains(t, ed.Status().Unsaved, "res://LOUD.TSCN")
		ed.CloseScene(true)
		fails(t, ed, ErrConflict, "res://LOUD.TSCN", func(ed *Editor) { ed.DeleteFile("used.tres") })
		ed.OpenScene("extensions_in_capitals.tscn")
		fails(t, ed, stagehand.ErrInvalid, "cannot contain itself", func(ed *Editor) { ed.Apply(InstanceScene(".", "", "LOUD.TSCN", nil)) })
	})

	testSystems(s)
}
