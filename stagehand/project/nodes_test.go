package project_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

const scene = "level.tscn"

func TestRenamingChangesOnlyThePathsAndSaysWhatElseMust(t *testing.T) {
	t.Parallel()
	for _, saved := range []func(string) string{strings.Clone, func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }} {
		f := level(t)
		before := saved(f.text(scene))
		f.put(scene, before)
		notes := f.apply(f.RenameNode(t.Context(), scene, "%Hero", "Knight"))
		assert.Equal(t, strings.ReplaceAll(before, "Hero", "Knight"), f.text(scene))
		if strings.HasPrefix(before, "\ufeff") {
			assert.Contains(t, notes, "level.tscn:1: the file starts with a byte order mark")
			_, notes, _ = strings.Cut(notes, "\n")
		}
		assert.Equal(t, `res://level.gd:13: the script uses "World/Hero", which must become "World/Knight"
res://night.tscn:11: this uses "World/Hero", which must become "World/Knight"
`, notes)

		before = f.text(scene)
		f.apply(f.AddNode(t.Context(), scene, "World", project.NewNode{Name: "New", Type: "CollisionShape2D", Properties: props{"shape": `Object(RectangleShape2D, "size": [1, 2])`}}))
		assert.Contains(t, f.text(scene), "load_steps=7")
		assert.Contains(t, []int{0, strings.Count(f.text(scene), "\n")}, strings.Count(f.text(scene), "\r\n"))
		f.apply(f.RemoveNode(t.Context(), scene, "World/New"))
		assert.Equal(t, before, f.text(scene))
	}
}

func TestTheEngineSeesWhatWasMeant(t *testing.T) {
	t.Parallel()
	f, ctx := level(t), t.Context()
	const sly = "a\"\n[node name=\"Injected\" type=\"Node\" parent=\".\"]\r\n\\ é"
	f.apply(f.AddNode(ctx, scene, ".", project.NewNode{Name: `Far [\] away`, Type: "Node2D"}))
	f.apply(f.RenameNode(ctx, scene, `Far [\] away`, "Far"))
	f.apply(f.MoveNode(ctx, scene, "World/Hero", "World/Crate/Lid/Hinge", -1))
	assert.Contains(t, f.text(scene), `parent="World/Crate/Lid/Hinge" parent_id_path=PackedInt32Array(6, 13) unique_id=3]`)
	f.apply(f.MoveNode(ctx, scene, "Player", "Far", -1))
	f.apply(f.MoveNode(ctx, scene, "World/Crate", "Far", 0))
	assert.Contains(t, f.apply(f.CopyNode(ctx, scene, "Far/Crate", "World", "Twin")), "has no unique name")
	f.apply(f.AddNode(ctx, scene, ".", project.NewNode{Name: "Third", Instance: "crate.tscn"}))
	f.apply(f.SetNodeProperties(ctx, scene, "Third/Lid/Hinge", props{"z_index": 4.0, "modulate": "#ff0000"}))
	f.apply(f.AddNode(ctx, scene, ".", project.NewNode{Name: "Bar", Type: "HSlider", Properties: props{"value": 500}}))
	f.apply(f.SetNodeProperties(ctx, scene, "Bar", props{"max_value": 1000, "metadata/said": []string{sly}}))
	f.apply(f.AddNode(ctx, scene, ".", project.NewNode{Name: "List", Type: "ItemList", Properties: props{"item_count": 1, "item_0/text": `"one"`}}))
	f.apply(f.CreateResource(ctx, "gold.tres", "Loot", props{"worth": 9, "next": `Object(Loot, "worth": 2)`}, false))
	f.apply(f.SetResourceProperties(ctx, scene, "round", props{"radius": 6}))
	f.apply(f.SetNodeProperties(ctx, scene, ".", props{"others": []string{"Bar", "World/Twin"}, "lives": 5, "loot": "res://gold.tres"}))
	f.apply(f.SetSettings(ctx, props{"input/jump": `{"deadzone": 0.5, "events": [Object(InputEventKey, "keycode": 32)]}`}))
	f.apply(f.EditScript("level.gd", "$World/Hero", "%Hero"))

	ids := map[string]bool{}
	for _, id := range regexp.MustCompile(`unique_id=\d+`).FindAllString(f.text(scene), -1) {
		assert.False(t, ids[id], id)
		ids[id] = true
	}
	for _, instance := range []string{"Far/Crate", "World/Twin", "Third"} {
		assert.Contains(t, f.text(scene), `[editable path="`+instance+`"]`)
	}
	game := stagehand.Launch(t, f.Dir(), stagehand.Headless()).Step(70)
	root := game.Find("name:Level")
	for _, fact := range []string{
		`target == $Far/Crate/Lid/Hinge/Hero and target == %Hero`, `target.position == Vector2(7, 8)`, `$Far/Crate/Lid.rotation == 0.5`,
		`$Far.get_child(0).name == "Crate"`, `$Far/Crate/Lid/Tag.get_node($Far/Crate/Lid/Tag.remote_path) == %Hero/Shape`,
		`$World/Twin/Lid/Tag.get_node($World/Twin/Lid/Tag.remote_path) == $World/Twin/Lid/Hinge/Hero/Shape`,
		`%Hero/Clock.timeout.is_connected(_on_timeout)`, `$World/Twin/Lid/Hinge/Hero/Clock.timeout.is_connected(_on_timeout)`,
		`$Third/Lid/Hinge.z_index == 4 and $Third/Lid/Hinge.modulate == Color.RED`, `$Bar.value == 500`, `$List.get_item_text(0) == "one"`,
		`others == [$Bar, $World/Twin] and lives == 5`, `loot.worth == 9 and loot.next.worth == 2`, `%Hero/Shape.shape.radius == 6`,
		`InputMap.action_get_events("jump")[0].keycode == 32`, `not has_node("Injected")`,
	} {
		assert.True(t, root.Eval(fact).Bool(), fact)
	}
	assert.Equal(t, sly, root.Eval(`$Bar.get_meta("said")[0]`).String())
	assert.NotContains(t, fmt.Sprint(game.Diagnostics(0, 10).Lines), "WARNING")
}

func TestRemovingTakesWhatOnlyTheNodeNeeded(t *testing.T) {
	t.Parallel()
	f := level(t)
	notes := f.apply(f.RemoveNode(t.Context(), scene, "World/Hero"))
	assert.NotRegexp(t, `Hero|round|connection|tracks/1|to play as`, f.text(scene))
	assert.Contains(t, f.text(scene), `tracks/0/path = NodePath("World/Crate/Lid:rotation")`)
	for _, want := range []string{"level.gd:13", "night.tscn:11", "level.tscn:11: the track", "level.tscn:34: target pointed", "remote_path pointed"} {
		assert.Contains(t, notes, want)
	}
	f.apply(f.RemoveNode(t.Context(), scene, "World"))
	f.apply(f.RemoveNode(t.Context(), scene, "Player"))
	f.apply(f.SetNodeProperties(t.Context(), scene, ".", props{"script": nil, "target": nil}))
	assert.Equal(t, "[gd_scene format=3]\n\n[node name=\"Level\" type=\"Node2D\" unique_id=1]\n", f.text(scene))
}

func TestAnInheritedSceneKeepsItsOrder(t *testing.T) {
	t.Parallel()
	f, ctx := level(t), t.Context()
	f.apply(f.AddNode(ctx, "night.tscn", ".", project.NewNode{Name: "Owl", Type: "Node"}))
	f.apply(f.MoveNode(ctx, "night.tscn", "Owl", ".", 3))
	f.apply(f.MoveNode(ctx, "night.tscn", "Star", ".", 4))
	f.apply(f.RemoveNode(ctx, "night.tscn", "Moon"))
	f.apply(f.SetNodeProperties(ctx, "night.tscn", "World/Crate/Lid", props{"visible": false}))
	root := stagehand.Launch(t, f.Dir(), stagehand.Headless(), stagehand.Scene("night.tscn")).Find("name:Night")
	assert.Equal(t, "World Owl Player Star", root.Eval(`" ".join(get_children().map(func(n): return n.name))`).String())
	assert.False(t, root.Eval("$World/Crate/Lid.visible").Bool())
}

func TestSubResourcesStayInTheOrderThatGodotNeeds(t *testing.T) {
	t.Parallel()
	f := level(t)
	f.apply(f.SetResourceProperties(t.Context(), scene, "round", props{"metadata/later": `SubResource("library")`}))
	assert.Regexp(t, `(?s)id="walk".*id="library".*id="round"`, f.text(scene))
	assert.ErrorContains(t, refusal(f.SetResourceProperties(t.Context(), scene, "walk", props{"metadata/loop": `SubResource("round")`})), "cannot contain itself")
}

func TestBadEditsSayWhereAndWhy(t *testing.T) {
	t.Parallel()
	f, ctx := level(t), t.Context()
	f.put("broken.tscn", "[gd_scene format=3]\n\n[node name=\"A\" type=\"Node\"]\nx = Vector2(1,\n")
	set := func(node, name string, value any) error {
		return refusal(f.SetNodeProperties(ctx, scene, node, props{name: value}))
	}
	add := func(parent string, n project.NewNode) error { return refusal(f.AddNode(ctx, scene, parent, n)) }
	for _, tc := range []struct {
		err  error
		kind project.Kind
		want string
	}{
		{set("World/Heor", "visible", true), project.ErrNoNode, `level.tscn:32: there is no node "World/Heor"; did you mean "World/Hero"?`},
		{set("Level/World", "visible", true), project.ErrNoNode, `which itself is "."`},
		{set("World/Crate/Latch", "visible", true), project.ErrNoNode, "there is no node"},
		{set("World", "positon", 1), project.ErrNoProperty, `level.tscn:36: Node2D has no property "positon"; did you mean "position"?`},
		{set("World", "position/x", 1), project.ErrNoProperty, "has no property"},
		{set("World/Crate/Lid", "text", `"a"`), project.ErrNoProperty, "level.tscn:47: Node2D has no property"},
		{set("World", "a\n[node]", 1), project.ErrNoProperty, "cannot be the name"},
		{set(".", "rings", 1), project.ErrNoProperty, "without @export"},
		{set(".", "lives", 1.5), project.ErrValue, "lives: it takes the type int, and 1.5 has the type float"},
		{set(".", "loot", "Object(Curve)"), project.ErrValue, "it takes the type Loot"},
		{set(".", "loot", `Object(Loot, "wort": 1)`), project.ErrNoProperty, `level.tscn:32: loot: Resource has no property "wort"; did you mean "worth"?`},
		{set(".", "loot", "res://gone.tres"), project.ErrNoFile, "res://gone.tres: there is no such file"},
		{set(".", "loot", `ExtResource("9")`), project.ErrValue, "no ext_resource"},
		{set(".", "z_index", 99999), project.ErrValue, "99999 is above 4096"},
		{set(".", "process_mode", 99), project.ErrValue, "99 is not one of its values"},
		{set("World/Hero/Shape", "shape", `Object(CircleShape2D, "radius": -1)`), project.ErrValue, "-1 is below 0"},
		{set(".", "position", props{"x": 1, "z": 2}), project.ErrValue, "write Vector2(0, 0)"},
		{set("World", "global_position", []int{1, 2}), project.ErrInvalid, "set position"},
		{add(".", project.NewNode{Name: "A", Type: "Control", Properties: props{"anchor_right": 1, "size": []int{1, 2}}}), project.ErrValue, "size of its parent"},
		{refusal(f.WriteScript("Level.gd", "")), project.ErrExists, "res://level.gd differs only in letter case"},
		{set(".", "position", "Vector2(1)"), project.ErrValue, "Vector2 takes 2 numbers"},
		{set(".", "position", "Vector2.ZERO"), project.ErrValue, "write Vector2(0, 0)"},
		{set(".", "position", "Vector2(1, 2)\n[node name=\"B\"]"), project.ErrValue, "expected the end of the value"},
		{set(".", "metadata/a", "Vectr2(1, 2)"), project.ErrValue, `did you mean "Vector2"?`},
		{set(".", "process_mode", "ALWAYS"), project.ErrValue, "3 (Always)"},
		{set("World/Hero/Shape", "shape", "res://crate.tscn"), project.ErrValue, "level.tscn:43: shape: it takes the type Shape2D"},
		{add(".", project.NewNode{Name: "A", Type: "Sprite2d"}), project.ErrInvalid, `did you mean "Sprite2D"?`},
		{add(".", project.NewNode{Name: "A", Type: "CanvasItem"}), project.ErrInvalid, "is abstract"},
		{add(".", project.NewNode{Name: "A", Type: "Curve"}), project.ErrInvalid, "is not a Node"},
		{add(".", project.NewNode{Name: "A", Type: "Timer", Script: "level.gd"}), project.ErrValue, "extends Node2D"},
		{add(".", project.NewNode{Name: "A\"]\n[node", Type: "Node"}), project.ErrInvalid, "cannot be the name"},
		{add(".", project.NewNode{Name: "A", Instance: "night.tscn"}), project.ErrInvalid, "cannot contain itself"},
		{add(".", project.NewNode{Name: "A", Instance: "broken.tscn"}), project.ErrSyntax, "broken.tscn:4:"},
		{add(".", project.NewNode{Name: "Hero", Type: "Node", Properties: props{"unique_name_in_owner": true}}), project.ErrExists, "%Hero already"},
		{add("World/Crate", project.NewNode{Name: "Lid", Type: "Node"}), project.ErrExists, "exists already"},
		{refusal(f.RemoveNode(ctx, scene, ".")), project.ErrInvalid, "the root"},
		{refusal(f.RemoveNode(ctx, "night.tscn", "World/Hero")), project.ErrInvalid, "comes from res://level.tscn"},
		{refusal(f.RemoveNode(ctx, "broken.tscn", "B")), project.ErrSyntax, "res://broken.tscn:4: expected a value"},
		{refusal(f.MoveNode(ctx, scene, "World", "World/Hero", -1)), project.ErrInvalid, "into itself"},
		{refusal(f.Connect(ctx, scene, project.Connection{Signal: "timout", From: "%Hero/Clock", To: ".", Method: "a"})), project.ErrInvalid, `did you mean "timeout"?`},
		{refusal(f.Connect(ctx, scene, project.Connection{Signal: "timeout", From: "%Hero/Clock", To: ".", Method: "_on_timeout"})), project.ErrExists, "level.tscn:58:"},
		{refusal(f.SetSettings(ctx, props{"application/config/name": 5})), project.ErrValue, "project.godot:5:"},
		{refusal(f.SetSettings(ctx, props{"a]\n[b/c": 5})), project.ErrInvalid, "starts with its section"},
	} {
		require.ErrorIs(t, tc.err, tc.kind, tc.want)
		assert.ErrorContains(t, tc.err, tc.want)
	}
}

func TestATypedDictionaryChecksItsKeysAndValues(t *testing.T) {
	t.Parallel()
	f := made(t, "a.tscn", scripted("a.gd"), "a.gd", "extends Node\n@export var prices: Dictionary[String, int]\n")
	set := func(value string) error {
		return refusal(f.SetNodeProperties(t.Context(), "a.tscn", ".", props{"prices": value}))
	}
	assert.NoError(t, set(`{"a": 1}`))
	assert.ErrorContains(t, set(`{1: 1}`), "it takes the type String")
	assert.ErrorContains(t, set(`{"a": "b"}`), "it takes the type int")
}

func TestAConnectionKeepsItsFlags(t *testing.T) {
	t.Parallel()
	f := made(t, "a.tscn", sceneWith("", ""))
	want := []project.Connection{
		{Signal: "ready", From: ".", To: ".", Method: "queue_free"},
		{Signal: "renamed", From: ".", To: ".", Method: "queue_free", Deferred: true, OneShot: true},
	}
	for _, c := range want {
		f.apply(f.Connect(t.Context(), "a.tscn", c))
	}
	assert.Contains(t, f.text("a.tscn"), `method="queue_free"]`+"\n"+`[connection signal="renamed" from="." to="." method="queue_free" flags=7]`)
	read, err := f.ReadScene("a.tscn")
	require.NoError(t, err)
	assert.Equal(t, want, read.Connections)
}

func TestTheTracksThatASceneGivesToAModelFollowItsNodes(t *testing.T) {
	t.Parallel()
	const text = `[gd_scene format=3]
[ext_resource type="PackedScene" path="res://model.glb" id="1"]
[sub_resource type="Animation" id="1"]
tracks/0/path = NodePath("../Smoke:visible")
[sub_resource type="AnimationLibrary" id="2"]
_data = {&"a": SubResource("1")}
[node name="A" type="Node"]
[node name="Model" parent="." instance=ExtResource("1")]
[node name="AnimationPlayer" parent="Model" index="1"]
libraries/ = SubResource("2")
[node name="Smoke" type="Node3D" parent="."]
`
	f := made(t, scene, text, "model.glb", "")
	f.apply(f.RenameNode(t.Context(), scene, "Smoke", "Fog"))
	assert.Equal(t, strings.ReplaceAll(text, "Smoke", "Fog"), f.text(scene))
}

func TestWhatCannotBeKeptRightIsNoted(t *testing.T) {
	t.Parallel()
	f, ctx := level(t), t.Context()
	assert.Contains(t, f.apply(f.SetNodeProperties(ctx, scene, ".", props{"target": `NodePath("Nowhere")`})), "the scene has no such node")
	assert.Contains(t, f.apply(f.SetNodeProperties(ctx, scene, ".", props{"script": nil})), "the file still sets target")
	assert.Contains(t, f.apply(f.Connect(ctx, scene, project.Connection{Signal: "ready", From: "World", To: ".", Method: "later"})), `has no method "later"`)
	assert.Contains(t, f.apply(f.RenameNode(ctx, "crate.tscn", "Lid", "Top")), `tracks/1/path must become NodePath("World/Crate/Top:rotation")`)
	assert.Contains(t, f.apply(f.SetSettings(ctx, props{"application/config/nam": `"a"`})), `did you mean "application/config/name"?`)

	f.put("other.gd", "func f(level):\n\tlevel.get_node(^\"World/Hero\")\n\t$/root/Level/World/Hero.show() # $Hero\n\t$Hero.show()")
	assert.Equal(t, []string{"other.gd:2", "other.gd:3"}, regexp.MustCompile(`other.gd:\d`).FindAllString(f.apply(f.RenameNode(ctx, scene, "%Hero", "Knight")), -1))

	f.apply(f.CreateResource(ctx, "wave.tres", "Animation", props{"tracks/0/path": `NodePath("World:visible")`, "tracks/0/type": `"value"`}, false))
	assert.Regexp(t, `(?s)0/type.*0/path`, f.text("wave.tres"))
	f.apply(f.SetResourceProperties(ctx, scene, "library", props{"_data": `{&"wave": ExtResource("res://wave.tres")}`}))
	assert.Contains(t, f.apply(f.RenameNode(ctx, scene, "World", "Land")), "res://wave.tres:5: tracks/0/path names the node")
}

func TestTheLastWriteIsWhatTheGameHas(t *testing.T) {
	t.Parallel()
	f, ctx := made(t, "a.tscn", sceneWith("", "")), t.Context()
	f.apply(f.SetSettings(ctx, props{"application/run/main_scene": "res://a.tscn"}))
	const moved = "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 7, 8, 9)"
	cases := []struct {
		class  string
		writes []props
		fact   string
	}{
		{"Node3D", []props{{"position": []int{1, 2, 3}}, {"transform": moved}}, "position == Vector3(7, 8, 9)"},
		{"Node3D", []props{{"transform": moved}, {"scale": []int{2, 2, 2}}, {"position": props{"x": 1, "y": 2, "z": 3}}}, "position == Vector3(1, 2, 3) and scale.x == 2"},
		{"Node2D", []props{{"rotation_degrees": 90}, {"rotation": 0.5}}, "rotation == 0.5"},
		{"Node2D", []props{{"rotation": 0.5}, {"rotation_degrees": 90}, {"rotation": nil}}, "rotation == 0"},
		{"Node2D", []props{{"transform": "Transform2D(2, 0, 0, 2, 5, 5)"}, {"position": props{"x": 1, "y": 2}}}, "position == Vector2(1, 2) and scale.x == 2"},
		{"Control", []props{{"position": []int{10, 20}, "size": []int{100, 50}}, {"offset_left": 30}}, "get_rect() == Rect2(30, 20, 80, 50)"},
		{"Control", []props{{"offset_left": 30, "offset_right": 70}, {"position": []int{1, 2}}}, "get_rect() == Rect2(1, 2, 40, 0)"},
		{"Control", []props{{"layout_mode": 1, "anchor_right": 0.5}, {"anchors_preset": 15}, {"anchor_bottom": 0.25}}, "anchor_right == 1 and anchor_bottom == 0.25"},
		{"HSlider", []props{{"ratio": 0.5}, {"value": 7}}, "value == 7"},
		{"AudioStreamPlayer", []props{{"volume_linear": 0.5}, {"volume_db": 30}}, "volume_db == 30"},
		{"Label", []props{{"text": "Hi, 5", "modulate": props{"r": 1, "g": 0, "b": 0}}}, `text == "Hi, 5" and modulate == Color.RED`},
	}
	for i, tc := range cases {
		f.apply(f.AddNode(ctx, "a.tscn", ".", project.NewNode{Name: fmt.Sprint("N", i), Type: tc.class}))
		for _, write := range tc.writes {
			f.apply(f.SetNodeProperties(ctx, "a.tscn", fmt.Sprint("N", i), write))
		}
	}
	game := stagehand.Launch(t, f.Dir(), stagehand.Headless())
	for i, tc := range cases {
		assert.True(t, game.Find(fmt.Sprint("/root/A/N", i)).Eval(tc.fact).Bool(), "%s: %s", tc.class, tc.fact)
	}
}
