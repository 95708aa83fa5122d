package editor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

func on(property string, call Edit) Edit {
	call.Property = property
	return call
}

func value(ed *Editor, call Edit) string { return ed.Apply(call).Outcomes[0].Value }

// Each of the engine's systems is built with the general edits, undone, redone, saved and loaded.
func testSystems(s scenes) {
	s.on("animation", "Node2D", func(t *testing.T, ed *Editor) {
		step(t, ed, AddNode(".", "Ball", "Sprite2D", nil), AddNode(".", "Player", "AnimationPlayer", nil))
		step(t, ed, Call("Player", "add_animation_library", "", New("AnimationLibrary", Props{"_data": Props{"roll": New("Animation", Props{
			"length": 2, "tracks/0/type": "value", "tracks/0/path": "Ball:position",
			"tracks/0/keys": `{"times": PackedFloat32Array(0, 2), "transitions": PackedFloat32Array(1, 1), "update": 0, "values": [Vector2(0, 0), Vector2(10, 0)]}`,
		})}})))
		roll := value(ed, Call("Player", "get_animation", "roll"))
		step(t, ed, Call(roll, "add_track", 0), Call(roll, "track_set_path", 1, "Ball:rotation"), Call(roll, "track_insert_key", 1, 0.5, 3.0))
		reopen(t, ed)
		roll = value(ed, Call("Player", "get_animation", "roll"))
		assert.Equal(t, "Vector2(5, 0)", value(ed, Call(roll, "value_track_interpolate", 0, 1)))
		assert.Equal(t, "3.0", value(ed, Call(roll, "track_get_key_value", 1, 0)))
	})

	s.on("tile maps", "Node2D", func(t *testing.T, ed *Editor) {
		atlas := New("TileSetAtlasSource", Props{"texture": New("GradientTexture2D", nil), "0:0/0": 0})
		step(t, ed, AddNode(".", "Ground", "TileMapLayer", Props{"tile_set": New("TileSet", Props{"sources/0": atlas})}))
		step(t, ed, on("tile_set:sources/0", Call("Ground", "create_tile", "Vector2i(1, 0)")))
		step(t, ed, Call("Ground", "set_cell", "Vector2i(2, 3)", 0, "Vector2i(1, 0)"), Call("Ground", "set_cell", "Vector2i(0, 0)", 0, "Vector2i(0, 0)"))
		step(t, ed, on("tile_set", Call("Ground", "add_physics_layer")))
		reopen(t, ed)
		assert.Equal(t, "Vector2i(1, 0)", value(ed, Call("Ground", "get_cell_atlas_coords", "Vector2i(2, 3)")))
		assert.Equal(t, "2", value(ed, on("tile_set:sources/0", Call("Ground", "get_tiles_count"))))
	})

	s.on("shaders", "Node2D", func(t *testing.T, ed *Editor) {
		ed.CreateResource("tint.gdshader", "Shader", Props{"code": "shader_type canvas_item;\nuniform vec4 tint : source_color;\nvoid fragment() { COLOR = tint; }\n"}, false)
		step(t, ed, AddNode(".", "Panel", "ColorRect", Props{"material": New("ShaderMaterial", Props{"shader": "tint.gdshader", "shader_parameter/tint": "Color(1, 0, 0, 1)"})}))
		step(t, ed, SetProperties("Panel", Props{"material:shader_parameter/tint": "Color(0, 1, 0, 1)"}))
		assert.Contains(t, reopen(t, ed), "shader_parameter/tint = Color(0, 1, 0, 1)")
		assert.Equal(t, `Resource("res://tint.gdshader")`, ed.Get("Panel", "material:shader"))
	})

	s.on("particles", "Node3D", func(t *testing.T, ed *Editor) {
		ramp := New("GradientTexture1D", Props{"gradient": New("Gradient", nil)})
		step(t, ed, AddNode(".", "Sparks", "GPUParticles3D", Props{
			"amount": 50, "draw_pass_1": New("QuadMesh", nil), "process_material": New("ParticleProcessMaterial", Props{"color_ramp": ramp}),
		}))
		step(t, ed, SetProperties("Sparks", Props{"process_material:gravity:y": 2, "process_material:initial_velocity_max": 9}),
			on("process_material:color_ramp:gradient", Call("Sparks", "add_point", 0.5, "Color(1, 0, 0, 1)")))
		reopen(t, ed)
		assert.Equal(t, "Vector3(0, 2, 0)", ed.Get("Sparks", "process_material:gravity"))
		assert.Equal(t, "PackedFloat32Array(0, 0.5, 1)", ed.Get("Sparks", "process_material:color_ramp:gradient:offsets"))
	})

	s.on("audio", "Node", func(t *testing.T, ed *Editor) {
		beep := New("AudioStreamWAV", Props{"mix_rate": 8000, "data": make([]byte, 4000)})
		step(t, ed, AddNode(".", "Voice", "AudioStreamPlayer", Props{"volume_db": -6, "stream": New("AudioStreamRandomizer", nil)}))
		step(t, ed, on("stream", Call("Voice", "add_stream", 0, beep)))
		ed.CreateResource("buses.tres", "AudioBusLayout", Props{"bus/1/name": "Music", "bus/1/effect/0/effect": New("AudioEffectReverb", nil)}, false)
		assert.Contains(t, read(t, ed, "buses.tres"), "AudioEffectReverb")
		reopen(t, ed)
		assert.Equal(t, "0.5", value(ed, on("stream:stream_0/stream", Call("Voice", "get_length"))))
	})

	s.on("physics", "Node3D", func(t *testing.T, ed *Editor) {
		step(t, ed,
			AddNode(".", "Crate", "RigidBody3D", Props{"mass": 3, "physics_material_override": New("PhysicsMaterial", Props{"bounce": 0.5})}),
			AddNode("Crate", "Shape", "CollisionShape3D", Props{"shape": `{"$new": "BoxShape3D", "size": Vector3(2, 2, 2)}`}),
			AddNode(".", "Pin", "PinJoint3D", Props{"node_a": "../Crate"}))
		step(t, ed, Call("Crate", "set_collision_layer_value", 3, true), RenameNode("Crate", "Box"))
		reopen(t, ed)
		assert.Equal(t, "5", ed.Get("Box", "collision_layer"))
		assert.Equal(t, "Vector3(2, 2, 2)", ed.Get("Box/Shape", "shape:size"))
		assert.Equal(t, `NodePath("../Box")`, ed.Get("Pin", "node_a"))
	})

	s.on("navigation", "Node2D", func(t *testing.T, ed *Editor) {
		step(t, ed, AddNode(".", "Floor", "NavigationRegion2D", Props{"navigation_polygon": New("NavigationPolygon", Props{"agent_radius": 5})}))
		step(t, ed, on("navigation_polygon", Call("Floor", "add_outline", "PackedVector2Array(0, 0, 100, 0, 100, 100, 0, 100)")))
		step(t, ed, Call("Floor", "bake_navigation_polygon", false))
		reopen(t, ed)
		assert.Equal(t, "1", value(ed, on("navigation_polygon", Call("Floor", "get_polygon_count"))))
		assert.Contains(t, ed.Get("Floor", "navigation_polygon:vertices"), "95, 95")
	})
}
