package variant

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func dict(pairs ...any) Dictionary {
	var d Dictionary
	for i := 0; i < len(pairs); i += 2 {
		d.Entries = append(d.Entries, Entry{pairs[i], pairs[i+1]})
	}
	return d
}

func list(items ...any) Array { return Array{Items: items} }

func TestFromConvertsGoValues(t *testing.T) {
	type item struct {
		Name string `json:"name"`
		Skip int    `json:"-"`
	}
	got, err := From([]any{uint8(1), 1500 * time.Millisecond, map[int]bool{10: true, 2: false}, &item{Name: "key"}, []byte{7}}, nil)
	require.NoError(t, err)
	assert.Equal(t, list(int64(1), 1.5, dict(int64(2), false, int64(10), true), dict("name", "key"), PackedByteArray{7}), got)
}

func TestFromRefusesWhatGodotWouldChange(t *testing.T) {
	cycle := []any{nil}
	cycle[0] = cycle
	for want, value := range map[string]any{
		"too large":       uint64(math.MaxUint64),
		"NUL":             "a\x00b",
		"invalid UTF-8":   PackedStringArray{"\xff"},
		"32 bits":         Rect2i{Size: Vector2i{X: math.MaxInt}},
		"contains itself": cycle,
		"no type":         func() {},
		"no exported":     time.Now(),
	} {
		_, err := From(value, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestIntoFillsGoValues(t *testing.T) {
	var got struct {
		MaxHealth int
		Spawn     Vector2
		Tags      []string
		Boss      *string
		Extra     any
	}
	require.NoError(t, Into(dict(
		StringName("max_health"), 3.0, "spawn", Vector2i{1, 2}, "tags", PackedStringArray{"a"}, "extra", list(dict("k", nil)),
	), &got))
	assert.Equal(t, 3, got.MaxHealth)
	assert.Equal(t, Vector2{1, 2}, got.Spawn)
	assert.Equal(t, []string{"a"}, got.Tags)
	assert.Nil(t, got.Boss)
	assert.Equal(t, []any{map[string]any{"k": nil}}, got.Extra)
}

func TestIntoNeverGivesAZero(t *testing.T) {
	for _, tc := range []struct{ value, target any }{
		{nil, new(int)}, {nil, new([]int)}, {1.5, new(int)}, {math.NaN(), new(int)}, {"1", new(int)},
		{int64(-1), new(uint64)}, {int64(300), new(int8)}, {int64(1<<53 + 1), new(float64)}, {1e300, new(float32)},
		{int64(1), new(bool)}, {int64(1), new(string)}, {Vector3{1, 2, 3}, new(Vector2)}, {Vector2{0.5, 0}, new(Vector2i)},
		{dict(), new(struct{ A int })}, {list(int64(1)), new([2]int)}, {dict(list(), nil), new(map[any]any)}, {int64(1), 0},
	} {
		assert.Error(t, Into(tc.value, tc.target), "%#v into %T", tc.value, tc.target)
	}
}

func TestLikeComparesByValue(t *testing.T) {
	tenth := float64(float32(0.1))
	for _, tc := range []struct {
		value, want  any
		single, same bool
	}{
		{int64(3), 3, false, true},
		{3.0, uint8(3), false, true},
		{3.5, 3, false, false},
		{tenth, 0.1, true, true},
		{tenth, 0.1, false, false},
		{Vector2{tenth, 2}, Vector2{0.1, 2}, false, true},
		{PackedFloat32Array{0.1}, []float64{0.1}, false, true},
		{list(int64(1), StringName("a")), []any{1, "a"}, false, true},
		{list(), []string(nil), false, true},
		{nil, []string(nil), false, false},
		{dict(int64(1), 2.0), map[any]any{1: 2}, false, true},
		{dict("a", int64(1), "b", int64(2)), struct{ A int }{1}, false, false},
		{nil, nil, false, true},
	} {
		assert.Equal(t, tc.same, assert.ObjectsAreEqual(tc.want, Like(tc.value, tc.want, tc.single)), "%#v like %#v", tc.value, tc.want)
	}
}

func TestFormat(t *testing.T) {
	assert.Equal(t, `[1, 2.0, {&"a": Vector2(0.1, 2)}, Node(/root), PackedStringArray("x")]`, Format(list(
		int64(1), 2.0, dict(StringName("a"), Vector2{float64(float32(0.1)), 2}), Object{1, "Node", "/root"}, PackedStringArray{"x"})))
}

func FuzzUnmarshal(f *testing.F) {
	for _, seed := range []any{
		nil, "é", NodePath("/a/b:c"), Transform3D{}, PackedColorArray{{}}, Object{1, "Node", ""},
		Dictionary{codeString, codeInt, []Entry{{"a", int64(1)}}}, list(1.5, Signal{"hit", 2}, PackedByteArray{1}),
	} {
		data, err := Marshal(seed)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := Unmarshal(data)
		if err != nil {
			return
		}
		Plain(value)
		var once, twice writer
		once.value(value)
		again, err := Unmarshal(once.out)
		require.NoError(t, err)
		twice.value(again)
		require.Equal(t, once.out, twice.out)
	})
}
