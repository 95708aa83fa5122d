package project_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

func largeScene(size int) string {
	var out strings.Builder
	out.WriteString("[gd_scene format=3]\n\n[sub_resource type=\"BoxMesh\" id=\"1\"]\n\n[node name=\"Root\" type=\"Node3D\"]\n")
	for i := 0; out.Len() < size; i++ {
		fmt.Fprintf(&out, "\n[node name=\"N%d\" type=\"MeshInstance3D\" parent=\".\" unique_id=%[1]d]\n"+
			"transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, %[1]d.5, 0.25, -3)\nmesh = SubResource(\"1\")\n", i)
	}
	return out.String()
}

// BenchmarkSceneEdit reads a scene from disk, sets a property, and writes the scene back.
func BenchmarkSceneEdit(b *testing.B) {
	f := made(b, "small.tscn", largeScene(1e6), "large.tscn", largeScene(1e7))
	spent, rounds := map[string]time.Duration{}, 0
	f.apply(f.SetNodeProperties(b.Context(), "small.tscn", "N1", props{"visible": false})) // The first edit asks the engine for its classes.
	for b.Loop() {
		rounds++
		for _, name := range []string{"small.tscn", "large.tscn"} {
			began := time.Now()
			f.apply(f.SetNodeProperties(b.Context(), name, "N1", props{"process_priority": rounds}))
			spent[name] += time.Since(began)
		}
	}
	gametest.AtMost(b, 200, spent["large.tscn"].Seconds()*1000/float64(rounds), "ms/10MB")
	gametest.AtMost(b, 15, float64(spent["large.tscn"])/float64(spent["small.tscn"]), "x-of-1MB")
}

// BenchmarkSceneRename looks at every node, where setting a property looks at one.
func BenchmarkSceneRename(b *testing.B) {
	f := made(b, "small.tscn", largeScene(1e6), "large.tscn", largeScene(1e7))
	spent := map[string]time.Duration{}
	require.NoError(b, refusal(f.RenameNode(b.Context(), "small.tscn", "N1", "Other")))
	for b.Loop() {
		for _, name := range []string{"small.tscn", "large.tscn"} {
			began := time.Now()
			require.NoError(b, refusal(f.RenameNode(b.Context(), name, "N1", "Other")))
			spent[name] += time.Since(began)
		}
	}
	gametest.AtMost(b, 15, float64(spent["large.tscn"])/float64(spent["small.tscn"]), "x-of-1MB")
}
