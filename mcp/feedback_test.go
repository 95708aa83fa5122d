package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFeedbackTools(t *testing.T) {
	t.Parallel()
	const first, second, picture = "20300101-000000-000aaaa", "20300101-000000-001aaaa", "\x89PNG\r\n\x1a\n"
	long := strings.Repeat("é", 1000)
	for _, way := range []string{"by project", "by game"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			dir, c := t.TempDir(), serve(t)
			require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(fixtures, "feedback"))))
			folder := filepath.Join(dir, ".stagehand", "feedback")
			require.NoError(t, os.MkdirAll(folder, 0o777))
			for name, text := range map[string]string{
				first + ".json": `{"format": 1, "note": "` + long + `"}`, first + ".png": picture, second + ".json": `{"format": 1, "note": "short"}`,
			} {
				require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
			}
			c.fails("godot_feedback_list", nil, "not connected")
			c.fails("godot_feedback_list", obj{"project_path": folder}, "no project.godot", "invalid_params")
			at := func(arguments obj) obj { return arguments }
			if way == "by game" {
				c.ok("godot_launch", obj{"project_path": dir, "headless": true})
			} else {
				at = func(arguments obj) obj { arguments["project_path"] = dir; return arguments }
			}

			list := c.ok("godot_feedback_list", at(obj{"limit": 1}))
			assert.EqualValues(t, 1, list["left_out"])
			assert.Subset(t, list["items"].([]any)[0], obj{"id": first, "note": long[:600], "note_characters_left_out": 700.0})

			got := c.call("godot_feedback_get", at(obj{"id": first}))
			assert.Equal(t, long, dataOf(t, got)["note"])
			assert.Equal(t, &sdk.ImageContent{Data: []byte(picture), MIMEType: "image/png"}, got.Content[0])
			assert.Len(t, c.call("godot_feedback_get", at(obj{"id": second})).Content, 1)

			c.ok("godot_feedback_mark_handled", at(obj{"id": first}))
			c.ok("godot_feedback_delete", at(obj{"id": second}))
			assert.Equal(t, []any{}, c.ok("godot_feedback_list", at(obj{}))["items"])
			assert.Len(t, c.ok("godot_feedback_list", at(obj{"include_handled": true}))["items"], 1)
			assert.Nil(t, c.fails("godot_feedback_delete", at(obj{"id": second}), "no feedback item").StructuredContent)
			c.fails("godot_feedback_get", at(obj{"id": "../../project"}), "not the id", "invalid_params")
		})
	}
}
