package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

// served starts the built server with these flags, and lists its tools.
func served(t *testing.T, flags ...string) (session *sdk.ClientSession, tools []string) {
	server := exec.Command(gametest.Binary(t), append([]string{"serve"}, flags...)...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		tools = append(tools, tool.Name)
	}
	return session, tools
}

func TestServeOffersTheToolsThatAreAskedFor(t *testing.T) {
	t.Parallel()
	marks := []string{"godot_click", "read_scene", "editor_undo", "job_start", "call_tool"}
	for flags, want := range map[string]string{
		"":                               "godot_click",
		"--tools project":                "job_start read_scene",
		"--tools editor":                 "editor_undo job_start",
		"--tools all":                    "editor_undo godot_click job_start read_scene",
		"--tools all --profile readonly": "job_start read_scene",
		"--tools catalog":                "call_tool",
	} {
		_, tools := served(t, strings.Fields(flags)...)
		assert.ElementsMatch(t, strings.Fields(want), slices.DeleteFunc(tools, func(name string) bool { return !slices.Contains(marks, name) }), flags)
	}
}

func TestServeKeepsToItsProfile(t *testing.T) {
	t.Parallel()
	for profile, writes := range map[string]int{"readonly": 0, "standard": 1, "trusted": 2} {
		project, audit := emptyGame(t, ""), filepath.Join(t.TempDir(), "audit.jsonl")
		session, _ := served(t, "--tools", "project", "--profile", profile, "--audit-log", audit)
		for i, call := range []*sdk.CallToolParams{
			{Name: "write_script", Arguments: obj{"project_path": project, "script_path": "a.gd", "content": "extends Node\n"}},
			{Name: "delete_file", Arguments: obj{"project_path": project, "file_path": "a.gd", "confirm": true}},
		} {
			result, err := session.CallTool(t.Context(), call)
			require.NoError(t, err)
			text := result.Content[0].(*sdk.TextContent).Text
			assert.Equal(t, i >= writes, strings.Contains(text, "code=forbidden"), "%s: %s", profile, text)
		}
		_, err := os.Stat(filepath.Join(project, "a.gd"))
		assert.Equal(t, writes == 1, err == nil, profile)
		log, _ := os.ReadFile(audit) // Without a write, there is none.
		assert.Equal(t, writes, strings.Count(string(log), "\n"), profile)
	}
}
