package stagehand_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestEveryVariantTypeIsExactBothWays(t *testing.T) {
	t.Parallel()
	main := headless(t, "values").Find("name:Main")
	seen := map[int64]bool{}
	for _, source := range []string{
		"null", "true", "-9223372036854775807", "0.1", "INF", "NAN", "-0.0", `"é\u001b\u000b😀"`, "Vector2(0.1, 2)", "Vector2i(1, -2)",
		"Rect2(1, 2, 3, 4)", "Rect2i(1, 2, 3, 4)", "Vector3(1, 2, 0.3)", "Vector3i(1, 2, 3)", "Transform2D(0.3, Vector2(1, 2))",
		"Vector4(1, 2, 3, 4)", "Vector4i(1, 2, 3, 4)", "Plane(1, 2, 3, 4)", "Quaternion(1, 2, 3, 4)", "AABB(Vector3.UP, Vector3.ONE)",
		"Basis(Vector3.UP, 0.3)", "Transform3D(Basis(Vector3.UP, 0.3), Vector3.ONE)", "Projection.create_depth_correction(true)",
		"Color(0.1, 2, 0.3, 0.4)", `&"name"`, `^"/root/../A:b:c"`, "get_canvas_item()", "self", "add", "rang",
		`{1: "a", Vector2.ONE: [self, add], &"k": {}}`, "stock", "names", "[[1], 2.0]",
		"PackedByteArray([1, 2, 255])", "PackedInt32Array([-1])", "PackedInt64Array([1 << 60])", "PackedFloat32Array([0.1])",
		"PackedFloat64Array([0.1])", `PackedStringArray(["abc", ""])`, "PackedVector2Array([Vector2.ONE])",
		"PackedVector3Array([Vector3.ONE])", "PackedColorArray([Color.RED])", "PackedVector4Array([Vector4.ONE])",
	} {
		main.Set("anything", main.Eval(source))
		seen[main.Eval("typeof(anything)").Int()] = true
		main.Expect().Within(0).ToSatisfy(fmt.Sprintf("var_to_bytes(anything) == var_to_bytes(%s) and str(anything) == str(%[1]s)", source))
	}
	assert.Len(t, seen, int(main.Eval("TYPE_MAX").Int()))
	assert.Equal(t, Vector3{X: 4, Y: 5, Z: 6}, decoded[Basis](main.Eval("Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3.ZERO)")).Y)
}

func TestGoValuesSurviveTheRoundTrip(t *testing.T) {
	t.Parallel()
	main := headless(t, "values").Find("name:Main")
	text := rapid.String().Filter(func(s string) bool { return !strings.Contains(s, "\x00") })
	var value *rapid.Generator[any]
	nested := rapid.Deferred(func() *rapid.Generator[any] { return value })
	value = rapid.OneOf(rapid.Int64().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(), text.AsAny(),
		rapid.SliceOfN(nested, 0, 3).AsAny(), rapid.MapOfN(text, nested, 0, 2).AsAny())
	rapid.Check(t, func(t *rapid.T) {
		want := value.Draw(t, "value")
		require.Equal(t, want, decoded[any](main.Call("echo", want)))
	})
	assert.Equal(t, "\ufeffmark", main.Call("echo", "\ufeffmark").String())
	large := strings.Repeat("é", 4<<20)
	assert.True(t, large == main.Call("echo", large).String())
}

func TestSetConvertsToTheDeclaredType(t *testing.T) {
	t.Parallel()
	main := headless(t, "values").Find("name:Main")
	for name, value := range map[string]any{
		"whole": int64(math.MaxInt64), "real": 2, "key": "k", "mood": 1, "names": []string{"a"}, "bytes": []int{1, 255},
		"points": []Vector2i{{X: 1, Y: 2}}, "stock": map[string]float64{"keys": 2}, "position.x": 0.1, "rotation_degrees": 33.3,
		"modulate:a": 0.5, "stats.max_health": 12, "stats.spawn.y": 9, "stats.tags.1": "c", "friend": main, "friends": []*Locator{main},
	} {
		main.Set(name, value)
		if name != "rotation_degrees" {
			main.Expect().Within(0).ToHaveProperty(name, value)
		}
	}
	main.Expect().ToSatisfy("real is float and key is StringName and names.is_typed() and stock.keys is int and friends[0] == self")
	assert.True(t, main.Set("friend", nil).Get("friend").IsNil())
	assert.Equal(t, "ShaderMaterial()", fmt.Sprint(main.Set("material", main.Eval("ShaderMaterial.new()")).Get("material")))
}

func TestAWriteThatCannotLandFails(t *testing.T) {
	t.Parallel()
	game := headless(t, "values")
	for _, tc := range []struct {
		name  string
		value any
		kind  Kind
		words string
	}{
		{"helth", 1, ErrUnknown, `did you mean "health"?`},
		{"position.z", 1, ErrUnknown, `"x"`},
		{"stats.max_helth", 1, ErrUnknown, `did you mean "max_health"?`},
		{"friend.name", "a", ErrUnknown, `"friend" is null`},
		{"whole", "12", ErrInvalid, "int"},
		{"whole", 1.5, ErrInvalid, "int"},
		{"whole", nil, ErrInvalid, "int"},
		{"position", []int{1, 2}, ErrInvalid, "Vector2"},
		{"names", []any{"a", 1}, ErrInvalid, "Array"},
		{"bytes", []int{256}, ErrInvalid, "PackedByteArray"},
		{"friend", game.Find("/root"), ErrInvalid, "Node2D"},
		{"health", 11, ErrNotActionable, "now the int 10"},
		{"constant", 2, ErrNotActionable, "now the int 1"},
		{"LIMIT", 2, ErrNotActionable, "now the int 3"},
		{"label", strings.Repeat("x", 17<<20), ErrInvalid, "limit of 16 MiB"},
	} {
		fails(t, game, tc.kind, func(g *Game) { g.Find("name:Main").Set(tc.name, tc.value) }, tc.words)
	}
}

func TestCall(t *testing.T) {
	t.Parallel()
	game := headless(t, "values", brief)
	main := game.Find("name:Main")
	assert.EqualValues(t, 3, main.Call("add", 2.0).Int())
	assert.Equal(t, "a-b", main.Call("join", []string{"a", "b"}).String())
	assert.Equal(t, "Main", main.Call("name_of", main).String())
	assert.True(t, main.Call("hide").IsNil())
	assert.Equal(t, []any{nil}, decoded[any](main.Call("freed")))
	assert.Equal(t, 1, game.Frame())
	assert.Equal(t, "done", main.Call("later", 5).String())
	assert.Equal(t, 6, game.Frame())

	call := func(method string, arguments ...any) func(*Game) {
		return func(g *Game) { g.Find("name:Main").Call(method, arguments...) }
	}
	fails(t, game, ErrUnknown, call("ad"), `did you mean "add"?`)
	fails(t, game, ErrInvalid, call("add"), "add(a: int, b: int = ...)")
	fails(t, game, ErrInvalid, call("add", 1, 2, 3), "wrong number")
	fails(t, game, ErrInvalid, call("add", 1, 1.9), "argument 2")
	fails(t, game, ErrInvalid, call("join", []int{1}), "Array[String]")
	fails(t, game, ErrInvalid, call("cycle"), "contains itself")
	fails(t, game, ErrAssertion, call("never"), "has not returned")
	orphan := main.Eval("Node2D.new()")
	main.Set("anything", orphan).Eval("anything.free()")
	fails(t, game, ErrInvalid, call("name_of", orphan), "freed")
}

func TestEvalTakesAnyExpression(t *testing.T) {
	t.Parallel()
	game := headless(t, "values")
	main := game.Find("name:Main")
	for source, want := range map[string]string{
		"true if false else false":                 "false",
		"Vector2.ZERO + position":                  "Vector2(0, 0)",
		"[KEY_A, LIMIT, Mood.ANGRY]":               "[65, 3, 1]",
		"PROCESS_MODE_ALWAYS":                      "3",
		"[1, 2].map(func(name): return add(name))": "[2, 3]",
		`$"..".name`:                               "root",
		"stats.tags.size() % 2 # comment":          "0",
		"Engine.get_process_frames() >= 0":         "true",
		"self is Node2D":                           "true",
		"later(2)":                                 "done",
		`await later(1) + "!"`:                     "done!",
		"hide()":                                   "null",
		`print("")`:                                "null",
	} {
		assert.Equal(t, want, fmt.Sprint(main.Eval(source)), source)
	}
	eval := func(source string) func(*Game) { return func(g *Game) { g.Find("name:Main").Eval(source) } }
	fails(t, game, ErrInvalid, eval("1 < 2 garbage"), "does not compile")
	fails(t, game, ErrInvalid, eval("positon.x"), `did you mean "position"?`)
	fails(t, game, ErrInvalid, eval("friend.name"), "the expression failed", "Nil")
	assert.EqualValues(t, 7, headless(t, "menu").Eval("Bank.coins").Int())
}

func TestValueNeverGivesAZero(t *testing.T) {
	t.Parallel()
	game := headless(t, "values")
	fails(t, game, ErrInvalid, func(g *Game) { g.Eval(`"3"`).Int() }, `Eval("\"3\"").Int()`, `the String "3"`)
	fails(t, game, ErrInvalid, func(g *Game) { g.Eval("null").Bool() }, "null")
	fails(t, game, ErrInvalid, func(g *Game) { g.Eval("Vector3.ONE").Vector2() }, "Vector3(1, 1, 1)")
	assert.Equal(t, `0.50 "a" 1`, fmt.Sprintf("%.2f %q %v", game.Eval("0.5"), game.Eval(`"a"`), game.Eval("1")))
}

func TestValuesUpToTheLimitsWork(t *testing.T) {
	t.Parallel()
	game := headless(t, "values")
	nested := func(depth int) string {
		return fmt.Sprintf("range(%d).reduce(func(inner, _i): return [inner], 0)", depth)
	}
	main := game.Find("name:Main")
	main.Set("anything", game.Eval(nested(100))).Expect().ToHaveProperty("anything", game.Eval(nested(100)))
	fails(t, game, ErrInvalid, func(g *Game) { g.Eval(nested(101)) }, "limit of 100")
	fails(t, game, ErrInvalid, func(g *Game) { g.Eval("range(4_000_001).map(func(_i): return null)") }, "4,000,000 elements")
	fails(t, game, ErrSelector, func(g *Game) { g.Find(strings.Repeat("a", 1<<20)) }, "limit of 16384 bytes")
}

func TestManyChangesFitInOneFrame(t *testing.T) {
	t.Parallel()
	game := headless(t, "values")
	for range 30_000 {
		game.Eval("1")
	}
	assert.Equal(t, 1, game.Frame())
}
