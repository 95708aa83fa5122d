package mcp_test

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// listedIn returns the paths in a tree, and the omitted_children of those that have any.
func listedIn(node obj, omitted obj) (paths []string) {
	if n, ok := node["omitted_children"]; ok {
		omitted[node["path"].(string)] = n
	}
	children, _ := node["children"].([]any)
	for _, child := range children {
		paths = append(paths, listedIn(child.(obj), omitted)...)
	}
	return append(paths, node["path"].(string))
}

func TestALargeTreeSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	c := launched(t, "large", nil)
	c.eval("name:Main", "build(3000)") // Thirty groups of 99 nodes, and a button.
	for name, read := range map[string]func(obj) (root obj, note any){
		"names": func(a obj) (obj, any) {
			root := c.ok("godot_get_tree", a)
			return root, root["note"]
		},
		"properties": func(a obj) (obj, any) {
			a["properties"] = []string{"name"}
			root := c.ok("godot_get_tree", a)
			assert.NotEmpty(t, root["children"].([]any)[0].(obj)["properties"])
			return root, root["note"]
		},
		"accessibility": func(a obj) (obj, any) {
			result := c.ok("godot_get_accessibility_tree", a)
			return result["nodes"].([]any)[0].(obj), result["note"]
		},
	} {
		root, note := read(obj{})
		omitted := obj{}
		paths := listedIn(root, omitted)
		assert.Len(t, paths, 33+30*32, name)
		assert.Contains(t, paths, "/root/Main/Go", name)
		assert.Contains(t, note, "3003 nodes", name)
		require.Len(t, omitted, 30, name)

		group := path.Dir(paths[0])
		assert.Equal(t, 67.0, omitted[group], name)
		rest, note := read(obj{"root_path": group, "offset": 32})
		assert.Len(t, rest["children"], 67, name)
		assert.Equal(t, group+"/N0_32", listedIn(rest, obj{})[0], name)
		assert.Nil(t, note, name)

		root, _ = read(obj{"max_nodes": 5})
		clear(omitted)
		assert.Len(t, listedIn(root, omitted), 5, name)
		assert.Subset(t, omitted, obj{"/root/Main": 28.0, group: 99.0}, name)

		root, note = read(obj{"max_nodes": 3003})
		assert.Len(t, listedIn(root, obj{}), 3003, name)
		assert.Nil(t, note, name)
	}
	assert.Contains(t, c.resource("godot://scene/current")["tree"], "note")

	// The output of a command or a scenario goes to a program, which needs all of it.
	instance, err := stagehand.Start(t.Context(), filepath.Join(fixtures, "large"), stagehand.Headless())
	require.NoError(t, err)
	var session mcp.Session
	session.Add(mcp.DefaultInstance, instance, true)
	defer session.Close()
	require.NoError(t, instance.Try(t.Context(), func(g *stagehand.Game) { g.Find("name:Main").Call("build", 3000) }))
	ops := mcp.Operations()
	reply, err := session.Run(t.Context(), ops[slices.IndexFunc(ops, func(op mcp.Operation) bool { return op.Action == "tree" })], nil)
	require.NoError(t, err)
	data, err := json.Marshal(reply.Data)
	require.NoError(t, err)
	assert.Equal(t, 3003, strings.Count(string(data), `"path"`))
}
