// Package variant holds Godot's Variant values in Go, and reads and writes the
// engine's own binary encoding of them (var_to_bytes), which keeps every type
// and every bit.
//
// A value is nil, a bool, an int64, a float64, a string, or one of the types
// that this package declares.
package variant

import "reflect"

// The math types hold their numbers in the order that GDScript lists them.
type (
	Vector2     struct{ X, Y float64 }
	Vector2i    struct{ X, Y int }
	Rect2       struct{ Position, Size Vector2 }
	Rect2i      struct{ Position, Size Vector2i }
	Vector3     struct{ X, Y, Z float64 }
	Vector3i    struct{ X, Y, Z int }
	Transform2D struct{ X, Y, Origin Vector2 }
	Vector4     struct{ X, Y, Z, W float64 }
	Vector4i    struct{ X, Y, Z, W int }
	Quaternion  struct{ X, Y, Z, W float64 }
	AABB        struct{ Position, Size Vector3 }
	Basis       struct{ X, Y, Z Vector3 }
	Projection  struct{ X, Y, Z, W Vector4 }
	Color       struct{ R, G, B, A float64 }
	Plane       struct {
		Normal Vector3
		D      float64
	}
	Transform3D struct {
		Basis  Basis
		Origin Vector3
	}
)

// Names, handles and packed arrays.
type (
	StringName         string
	NodePath           string
	RID                uint64
	PackedByteArray    []byte
	PackedInt32Array   []int32
	PackedInt64Array   []int64
	PackedFloat32Array []float32
	PackedFloat64Array []float64
	PackedStringArray  []string
	PackedVector2Array []Vector2
	PackedVector3Array []Vector3
	PackedColorArray   []Color
	PackedVector4Array []Vector4
)

// An Object stands for an object or a Callable that stays in the game.
type Object struct {
	ID    int64
	Class string
	// Path is a node's path, a resource's file, or a Callable's name.
	Path string
}

// A Signal names a signal of the object with the given ID.
type Signal struct {
	Name string
	ID   int64
}

// An Array is a Godot Array. Elem is the type code of a typed one, else 0.
type Array struct {
	Elem  uint32
	Items []any
}

// A Dictionary is a Godot Dictionary, in order. Key and Elem are the type
// codes of a typed one, else 0.
type Dictionary struct {
	Key, Elem uint32
	Entries   []Entry
}

// An Entry is one pair of a [Dictionary].
type Entry struct{ Key, Value any }

// marker is an encoded Callable, which carries nothing. The agent replaces
// every real Callable, so an array that starts with one is free to stand for
// an [Object].
type marker struct{}

// MaxDepth is the deepest nesting of arrays and dictionaries in a value.
const MaxDepth = 100

// envelopeDepth is the nesting that a message adds around a value.
const envelopeDepth = 16

// Godot's type codes that need handling of their own.
const (
	codeNil        = 0
	codeBool       = 1
	codeInt        = 2
	codeFloat      = 3
	codeString     = 4
	codeStringName = 21
	codeNodePath   = 22
	codeRID        = 23
	codeCallable   = 25
	codeSignal     = 26
	codeDictionary = 27
	codeArray      = 28
)

// Header flags. flagWide marks 64-bit numbers; on a container, the same bits
// mark typed keys and elements.
const (
	flagWide        = 1 << 16
	flagTypedFirst  = 1 << 16
	flagTypedSecond = 1 << 18
)

// types lists the Go type of each Godot type code.
var types = []reflect.Type{
	nil, of[bool](), of[int64](), of[float64](), of[string](),
	of[Vector2](), of[Vector2i](), of[Rect2](), of[Rect2i](), of[Vector3](), of[Vector3i](),
	of[Transform2D](), of[Vector4](), of[Vector4i](), of[Plane](), of[Quaternion](), of[AABB](),
	of[Basis](), of[Transform3D](), of[Projection](), of[Color](),
	of[StringName](), of[NodePath](), of[RID](), of[Object](), of[marker](), of[Signal](),
	of[Dictionary](), of[Array](),
	of[PackedByteArray](), of[PackedInt32Array](), of[PackedInt64Array](),
	of[PackedFloat32Array](), of[PackedFloat64Array](), of[PackedStringArray](),
	of[PackedVector2Array](), of[PackedVector3Array](), of[PackedColorArray](), of[PackedVector4Array](),
}

var codes = func() map[reflect.Type]uint32 {
	codes := make(map[reflect.Type]uint32, len(types))
	for code, t := range types {
		codes[t] = uint32(code)
	}
	return codes
}()

func of[T any]() reflect.Type { return reflect.TypeFor[T]() }

// transposed turns columns, which GDScript shows, into the rows that the
// engine stores, and back.
func (b Basis) transposed() Basis {
	return Basis{Vector3{b.X.X, b.Y.X, b.Z.X}, Vector3{b.X.Y, b.Y.Y, b.Z.Y}, Vector3{b.X.Z, b.Y.Z, b.Z.Z}}
}

// isWide reports whether the reals of type t are sent as 64 bits. The engine
// reads both widths, except for colours.
func isWide(t reflect.Type) bool {
	for t.Kind() == reflect.Struct || t.Kind() == reflect.Slice {
		if t == of[Color]() {
			return false
		}
		if t.Kind() == reflect.Slice {
			t = t.Elem()
		} else {
			t = t.Field(0).Type
		}
	}
	return t.Kind() == reflect.Float64
}
