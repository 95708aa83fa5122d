package editors

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

func TestOnlyLiveEditorsOfTheProjectCount(t *testing.T) {
	project, me := t.TempDir(), os.Getpid()
	scenes, err := OpenScenes(project)
	require.NoError(t, err)
	assert.Empty(t, scenes)

	ended := exec.Command("true")
	require.NoError(t, ended.Run())
	announce := func(name string, e Editor) {
		e.Scenes = []string{"res://" + name + ".tscn"}
		data, err := json.Marshal(e)
		require.NoError(t, err)
		require.NoError(t, files.Write(filepath.Join(project, ".godot/stagehand_editors", name+".json"), data))
	}
	announce("live", Editor{Format: format, PID: me, Started: startOf(me), Project: project})
	announce("dead", Editor{Format: format, PID: ended.Process.Pid, Project: project})
	announce("reused_id", Editor{Format: format, PID: me, Started: "1", Project: project})
	announce("copied", Editor{Format: format, PID: me, Project: t.TempDir()})
	scenes, err = OpenScenes(project)
	require.NoError(t, err)
	assert.Equal(t, []string{"res://live.tscn"}, scenes)

	announce("newer", Editor{Format: format + 1, PID: me, Project: project})
	_, err = OpenScenes(project)
	assert.ErrorContains(t, err, "another version")
}
