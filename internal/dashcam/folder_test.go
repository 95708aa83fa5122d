package dashcam_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/dashcam"
)

// saved is a clip as version 1 has it, after an editor on Windows has saved it.
const saved = "\ufeff{\"format\": \"stagehand-clip\", \"version\": 1,\r\n" + `"markers": [{"frame": 8, "label": "hit", "source": "game"}], "frames": [
	{"frame": 7, "time": 0, "changes": {"1": {"@path": "/root/Bat", "@class": "Node2D", "stats.hp": 2, "at": {"x": 1}}}},
	{"frame": 8, "time": 0.1, "changes": {"1": {"stats.hp": 0}}},
	{"frame": 9, "time": 0.2, "changes": {"1": null, "2": {"@path": "/root/Bat", "@class": "Node2D", "stats.hp": 0}}},
	{"frame": 10, "time": 0.3, "changes": {"2": {"stats.hp": "nan"}}}]}`

func folderWith(t *testing.T, texts map[string]string) dashcam.Folder {
	dir := t.TempDir()
	for name, text := range texts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".clip.json"), []byte(text), 0o666))
	}
	return dashcam.Folder(dir)
}

func TestQueriesOnASavedClip(t *testing.T) {
	clip, err := folderWith(t, map[string]string{"bat": saved}).Load("bat")
	require.NoError(t, err)
	spans, err := clip.When("/root/B*", "stats.hp <= 0")
	require.NoError(t, err)
	assert.Equal(t, []dashcam.Span{{Path: "/root/Bat", From: 8, To: 8}, {Path: "/root/Bat", From: 9, To: 9}}, spans, "two nodes had that path")

	part, err := clip.Between(8, 8)
	require.NoError(t, err)
	track, err := part.Track("Bat", "at.x")
	require.NoError(t, err)
	assert.Equal(t, []dashcam.Point{{Frame: 8, Path: "/root/Bat", Value: 1.0}}, track)
	assert.Equal(t, 2.0, clip.Frames[0].Changes[1]["stats.hp"], "a query leaves the clip as it was")

	second := func(_ any, err error) error { return err }
	assert.ErrorContains(t, second(clip.At(11, "")), "from frame 7 to 10")
	assert.ErrorContains(t, second(clip.Between(9, 8)), "no frames")
	assert.ErrorContains(t, second(clip.At(7, "Bta")), `"Bat"`)
	assert.ErrorContains(t, second(clip.Track("Bat", "stats.hpp")), `did you mean "stats.hp"`)
	assert.ErrorContains(t, second(clip.When("Bat", "at > 1")), "cannot be compared")
	assert.ErrorContains(t, second(clip.When("Bat", "quit()")), "not a condition")
}

func TestFolderRefuses(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"bat": saved, "cut": saved[:200], "other": `{"frames": [{}]}`, "newer": `{"format": "stagehand-clip", "version": 2, "frames": 1}`,
		"gap": `{"format": "stagehand-clip", "version": 1, "frames": [{"frame": 1}, {"frame": 3}]}`,
	})
	for name, words := range map[string]string{"cut": "not a clip", "other": "not a clip", "newer": "version 2", "gap": "frame 2 is missing", "bats": `did you mean "bat"`} {
		_, err := folder.Load(name)
		assert.ErrorContains(t, err, words)
	}
	clip, err := folder.Load("bat")
	require.NoError(t, err)
	_, err = folder.Save("bat", clip)
	assert.ErrorIs(t, err, fs.ErrExist)
	for _, name := range []string{"", "..", "../out", "a/b", `a\b`, "c:x", "NUL", ".hidden"} {
		_, err = folder.Save(name, clip)
		assert.ErrorContains(t, err, "not a name", name)
	}
	require.NoError(t, os.Symlink(filepath.Join(t.TempDir(), "elsewhere"), filepath.Join(string(folder), "link.clip.json")))
	_, err = folder.Save("link", clip)
	assert.ErrorContains(t, err, "link")
}
