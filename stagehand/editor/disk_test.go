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

func TestASaveLosesNothingThatChangedOnDisk(t *testing.T) {
	t.Parallel()
	dir := workshop(t)
	s := scenes{t, Launch(t, dir, stagehand.Headless())}
	put := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	capsule := func(lines string) {
		put("s.tres", "[gd_resource type=\"CapsuleShape2D\" format=3]\n[resource]\n"+lines)
	}

	t.Run("the scene that it starts with", func(t *testing.T) {
		ed := s.ed.For(t)
		fails(t, ed, ErrConflict, "letter case", func(ed *Editor) { ed.SaveSceneAs("Coin.tscn", false) })
		pulled := read(t, ed, "level.tscn") + "\n[node name=\"Pulled\" type=\"Node\" parent=\".\"]\n"
		put("level.tscn", pulled)
		fails(t, ed, ErrConflict, "changed on disk", func(ed *Editor) { ed.SaveScene() })
		ed.OpenScene("coin.tscn")
		ed.OpenScene("level.tscn")
		fails(t, ed, ErrConflict, "changed on disk", func(ed *Editor) { ed.SaveSceneAs("level.tscn", false) })
		assert.Equal(t, pulled, read(t, ed, "level.tscn"))
		ed.RunScript("func run(_scene): EditorInterface.reload_scene_from_path('res://level.tscn')")
		assert.Contains(t, reopen(t, ed), "Pulled")
	})
	s.on("a resource", "CollisionShape2D", func(t *testing.T, ed *Editor) {
		capsule("custom_solver_bias = 0.5\n")
		ed.Apply(SetProperties(".", Props{"shape": "res://s.tres", "modulate": "Color(1,0,0)"}))
		assert.Equal(t, "Color(1, 0, 0, 1)", ed.Get(".", "modulate"))
		ed.DryRun().Apply(SetProperties(".", Props{"shape:radius": 5}))
		capsule("height = 99.0\n")
		ed.Apply(SetProperties(".", Props{"shape:radius": 6}))
		ed.SaveScene()
		assert.Contains(t, read(t, ed, "s.tres"), "[resource]\nradius = 6.0\nheight = 99.0\n")

		ed.Apply(SetProperties(".", Props{"shape:radius": 7}))
		capsule("height = 50.0\n")
		fails(t, ed, ErrConflict, "res://s.tres has changed on disk", func(ed *Editor) { ed.SaveScene() })
		fails(t, ed, ErrConflict, "res://s.tres has changed on disk", func(ed *Editor) { ed.SaveResource("s.tres") })
		assert.Contains(t, read(t, ed, "s.tres"), "height = 50.0")
		assert.True(t, ed.DryRun().SaveSceneAs("", true).Replaces)
		ed.SaveSceneAs("", true)
		assert.Contains(t, read(t, ed, "s.tres"), "radius = 7.0")
		ed.SaveScene()

		ed.Apply(SetProperties(".", Props{"shape:radius": 8}))
		capsule("height = 60.0\n")
		ed.Undo()
		assert.Equal(t, "60.0", ed.Get(".", "shape:height"))
	})
	s.on("a resource within one", "Sprite2D", func(t *testing.T, ed *Editor) {
		texture := func(line string) {
			put("t.tres", "[gd_resource type=\"GradientTexture1D\" format=3]\n[sub_resource type=\"Gradient\" id=\"g\"]\n"+line+"\n[resource]\ngradient = SubResource(\"g\")\n")
		}
		texture("interpolation_mode = 1")
		ed.Apply(SetProperties(".", Props{"texture": "res://t.tres"}))
		texture("interpolation_color_space = 2")
		assert.Equal(t, "0", ed.Get(".", "texture:gradient:interpolation_mode"))
		assert.Equal(t, "2", ed.Get(".", "texture:gradient:interpolation_color_space"))
	})
	t.Run("an error is the editor's", func(t *testing.T) {
		err := s.ed.Try(t.Context(), func(ed *Editor) { ed.Apply(AddNode(".", "", "Gauge", Props{"level": -1})) })
		require.ErrorContains(t, err, "the editor raised an error")
		assert.NotContains(t, err.Error(), "stagehand.seed")
	})
}
