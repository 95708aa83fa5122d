package stagehand

import "github.com/godot-stagehand/godot-stagehand/internal/variant"

// Godot's value types. Plain Go numbers, strings, slices, maps and structs are
// converted where the game declares a type, so most tests need only the vectors.
type (
	// Vector2 has the fields X and Y, both float64.
	Vector2 = variant.Vector2
	// Vector2i has the fields X and Y, both int.
	Vector2i = variant.Vector2i
	// Vector3 has the fields X, Y and Z, all float64.
	Vector3 = variant.Vector3
	// Vector3i has the fields X, Y and Z, all int.
	Vector3i = variant.Vector3i
	// Vector4 has the fields X, Y, Z and W, all float64.
	Vector4 = variant.Vector4
	// Vector4i has the fields X, Y, Z and W, all int.
	Vector4i = variant.Vector4i
	// Rect2 has the fields Position and Size, both [Vector2].
	Rect2 = variant.Rect2
	// Rect2i has the fields Position and Size, both [Vector2i].
	Rect2i = variant.Rect2i
	// AABB has the fields Position and Size, both [Vector3].
	AABB = variant.AABB
	// Color has the fields R, G, B and A, all float64.
	Color = variant.Color
	// Plane has the fields Normal, a [Vector3], and D.
	Plane = variant.Plane
	// Quaternion has the fields X, Y, Z and W, all float64.
	Quaternion = variant.Quaternion
	// Basis has the columns X, Y and Z, all [Vector3].
	Basis = variant.Basis
	// Transform2D has the fields X, Y and Origin, all [Vector2].
	Transform2D = variant.Transform2D
	// Transform3D has the fields Basis and Origin.
	Transform3D = variant.Transform3D
	// Projection has the columns X, Y, Z and W, all [Vector4].
	Projection = variant.Projection
	// StringName is a string that Godot holds as a StringName.
	StringName = variant.StringName
	// NodePath is a string that Godot holds as a NodePath.
	NodePath = variant.NodePath
	// Object stands for an object that stays in the game. It has the fields ID,
	// Class and Path, which is a node's path or a resource's file.
	Object = variant.Object
)
