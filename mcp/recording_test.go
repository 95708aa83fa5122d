package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recorder launches the fixture, and returns its folder of recordings.
func recorder(t *testing.T, more obj) (client, string) {
	c := launched(t, "recording", more)
	return c, filepath.Join(c.eval("name:Main", "OS.get_user_data_dir()").(string), "stagehand_recordings")
}

func TestRecordingTools(t *testing.T) {
	t.Parallel()
	for _, clock := range []string{"lockstep", "realtime"} {
		t.Run(clock, func(t *testing.T) {
			c, dir := recorder(t, obj{"clock": clock})
			c.fails("godot_record_stop", nil, "code=recorder_state")
			started := c.ok("godot_record_start", nil)
			path := "user://stagehand_recordings/" + started["session_id"].(string) + ".json"
			assert.Subset(t, started, obj{"success": true, "recording": true, "output_path": path})
			c.fails("godot_record_start", nil, "code=recorder_state")
			c.fails("godot_replay", obj{"recording_path": path}, "code=recorder_state")
			c.ok("godot_click", obj{"selector": "text=Item 1"})
			c.ok("godot_press_key", obj{"key": "Space", "hold_ms": 60000})
			stopped := c.ok("godot_record_stop", nil)
			assert.Subset(t, stopped, obj{"success": true, "session_id": started["session_id"], "path": path, "events_count": 3.0, "state_recorded": false})
			assert.Greater(t, stopped["duration_ms"], 0.0)

			c.ok("godot_click", obj{"selector": "text=Item 0"})
			played := c.ok("godot_replay", obj{"input_path": filepath.Base(path), "speed": 2})
			assert.Subset(t, played, obj{"success": true, "replayed": true, "events_count": 3.0, "state_checked": false})
			assert.NotEmpty(t, played["state_note"])
			assert.Equal(t, []any{"Item 1", 2.0, false}, c.eval("name:Main", "[picked, presses, Input.is_key_pressed(KEY_SPACE)]"))

			for _, bad := range []string{"../a.json", "/tmp/a.json", "res://a.json", "user://a.json", `a\b.json`, "a/./b.json", "a b.json", "a//b"} {
				c.fails("godot_record_start", obj{"output_path": bad}, "invalid_params")
				c.fails("godot_replay", obj{"recording_path": bad}, "invalid_params")
			}
			c.fails("godot_replay", nil, "recording_path")
			c.fails("godot_replay", obj{"recording_path": "none.json"}, "code=io_error", "not found")
			c.fails("godot_record_start", obj{"output_path": filepath.Base(path) + "/below.json"}, "code=io_error")
			require.NoError(t, os.WriteFile(filepath.Join(dir, "new.json"), []byte(`{"version": 9, "events": []}`), 0o666))
			c.fails("godot_replay", obj{"recording_path": "new.json"}, "code=io_error", "version 9")
			require.NoError(t, os.WriteFile(filepath.Join(dir, "old.json"), []byte(`{"version": 1, "frames": [{"time_ms": 30, "type": "action", "action": "drop", "pressed": true}]}`), 0o666))
			assert.Subset(t, c.ok("godot_replay", obj{"recording_path": "old.json"}), obj{"events_count": 1.0, "duration_ms": 30.0})
			assert.Equal(t, 3.0, c.get("name:Main", "presses"))
		})
	}
}

func TestReplayChecksStateFromTheSameStart(t *testing.T) {
	t.Parallel()
	const name = "runs/first.json"
	c, dir := recorder(t, nil)
	c.ok("godot_record_start", obj{"output_path": name})
	c.ok("godot_press_action", obj{"action": "right"})
	assert.Equal(t, true, c.ok("godot_record_stop", nil)["state_recorded"])
	assert.Equal(t, false, c.ok("godot_replay", obj{"recording_path": name})["state_checked"])
	text, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)

	again := func(text string, more obj) client {
		c, dir := recorder(t, more)
		require.NoError(t, os.MkdirAll(filepath.Join(dir, "runs"), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		return c
	}
	replay := obj{"recording_path": name}
	assert.Equal(t, true, again(string(text), nil).ok("godot_replay", replay)["state_checked"])
	otherStart := strings.Replace(string(text), `"score": "0"`, `"score": "4"`, 1)
	assert.Equal(t, false, again(otherStart, nil).ok("godot_replay", replay)["state_checked"])
	again(string(text), obj{"extra_args": []string{"faster"}}).fails("godot_replay", replay, "at frame 1: /root/Main/Player: position")
}
