package project_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/editors"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

func TestEditScriptNeedsOneMatchWhateverTheLineEndings(t *testing.T) {
	for _, eol := range []string{"\n", "\r\n"} {
		saved := func(text string) string { return strings.ReplaceAll(text, "\n", eol) }
		f := made(t, "a.gd", saved("aaa\n\tb\nc\nb"))
		f.apply(f.EditScript("a.gd", "\n\tb\nc\n", "\nx\ny\n"))
		f.apply(f.EditScript(f.path("a.gd"), "b", "b\r\nz"))
		assert.Equal(t, saved("aaa\nx\ny\nb\nz"), f.text("a.gd"))
		assert.ErrorContains(t, refusal(f.EditScript("a.gd", "aa", "")), "res://a.gd:1: the text to replace occurs 2 times")
		assert.ErrorContains(t, refusal(f.EditScript("a.gd", "  y", "")), "res://a.gd:3: the text to replace was not found")
		assert.ErrorContains(t, refusal(f.EditScript("a.gd", "", "x")), "is empty")
	}
}

func TestAChangeWritesNothingUntilAppliedAndLosesNoOtherEdit(t *testing.T) {
	f := made(t, "a.gd", "one\ntwo\nthree\n")
	change, err := f.EditScript("a.gd", "two", "2")
	require.NoError(t, err)
	assert.Equal(t, "@@ line 2\n-two\n+2\n", change.Diff())
	assert.False(t, change.Destroys)
	assert.Equal(t, "one\ntwo\nthree\n", f.text("a.gd"))
	f.put("a.gd", "one\ntwo\nTHREE\n")
	assert.ErrorIs(t, change.Apply(), project.ErrChanged)

	fresh, err := f.WriteScript("deep/b.gd", "mine")
	require.NoError(t, err)
	f.put("deep/b.gd", "theirs")
	assert.ErrorIs(t, fresh.Apply(), project.ErrChanged)
	assert.Equal(t, "theirs", f.text("deep/b.gd"))
}

func TestOverwritingKeepsTheUIDAndDeletingTakesTheSidecars(t *testing.T) {
	f := made(t, "a.tscn", "[gd_scene format=3 uid=\"uid://bkept\"]\ndamaged", "a.gd", "extends Node", "a.gd.uid", "uid://bscript\n", "hidden/.gdignore", "", "hidden/b.gd", "")
	f.apply(f.CreateScene(t.Context(), "a.tscn", project.NewNode{Name: "A", Type: "Node", Script: "a.gd"}, true))
	assert.Contains(t, f.text("a.tscn"), `[ext_resource type="Script" uid="uid://bscript" path="res://a.gd" id=`)
	read, err := f.ReadScene("uid://bkept")
	require.NoError(t, err)
	assert.Equal(t, "res://a.gd", read.Nodes[0].Script)
	assert.Equal(t, "res://a.tscn:3: this refers to the deleted file\n", f.apply(f.DeleteFile("a.gd")))
	assert.NoFileExists(t, f.path("a.gd.uid"))
	listing, err := f.List()
	require.NoError(t, err)
	assert.Equal(t, project.Listing{Scenes: []string{"res://a.tscn"}, Scripts: []string{}, Resources: []string{}, Assets: []string{}}, listing)
}

func TestDeletingNotesEveryWayToNameAFile(t *testing.T) {
	f := made(t, "project.godot", "config_version=5\n[autoload]\nA=\"*res://ui/a.gd\"\n", "ui/a.gd", "", "ui/a.gd.uid", "uid://bscript\n",
		"ui/beside.gd", "# It's here.\nconst A = preload('a.gd')", "up/above.tscn", scripted("../ui/a.gd"), "by_uid.gd", `extends "uid://bscript"`,
		"inner.tscn", sceneWith("[sub_resource type=\"GDScript\" id=\"1\"]\n"+`script/source = "extends \"res://ui/a.gd\""`, ""),
		"other.gd", "const A = preload('a.gd')\nconst B = preload('ui/data.gd')\nconst C = preload('uid://bscript2')")
	assert.Equal(t, []string{"by_uid.gd:1", "inner.tscn:3", "project.godot:3", "ui/beside.gd:2", "up/above.tscn:2"}, places(f.apply(f.DeleteFile("ui/a.gd"))))
}

func TestTheDiffOfALargeFileIsShort(t *testing.T) {
	filler := strings.Repeat("pass\n", 10000)
	f := made(t, "a.gd", filler+"old\n"+filler)
	change, err := f.EditScript("a.gd", "old", "new\nnewer")
	require.NoError(t, err)
	assert.Equal(t, "@@ line 10001\n-old\n+new\n+newer\n", change.Diff())
	change, err = f.DeleteFile("a.gd")
	require.NoError(t, err)
	assert.Less(t, len(change.Diff()), 1000)
}

func TestASceneIsRefusedIfThePluginSaysThatItIsOpen(t *testing.T) {
	f := level(t)
	change, err := f.RemoveNode(t.Context(), "crate.tscn", "Lid")
	require.NoError(t, err)
	said, err := json.Marshal(editors.Editor{Format: 1, PID: os.Getpid(), Project: f.Dir(), Scenes: []string{"res://crate.tscn"}})
	require.NoError(t, err)
	f.put(".godot/stagehand_editors/1.json", string(said))
	assert.ErrorIs(t, change.Apply(), project.ErrOpen)
}

func TestSettingsReadTheSameWithCRLF(t *testing.T) {
	settings, err := made(t, "project.godot", "config_version=5\r\n[input]\r\njump={\r\n\"events\": []\r\n}\r\n").Settings()
	require.NoError(t, err)
	assert.Equal(t, "{\n\"events\": []\n}", settings.Values["input/jump"])
}
