package mcp_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/mcp"
)

type appendArgs struct {
	Text string `json:"text" need:""`
}

func (a appendArgs) Check() error {
	if a.Text == "bad" {
		return errors.New("that text is bad")
	}
	return nil
}

// appender returns writes to a text whose revision is the text itself.
func appender(text *string) []mcp.Operation {
	plan := func(_ *mcp.Call, a appendArgs) (mcp.Plan, error) {
		p := mcp.Plan{Target: "the text", Revision: *text, Preview: mcp.Fields{"would_be": *text + a.Text}, Apply: func() (mcp.Fields, error) {
			*text += a.Text
			return mcp.Fields{"revision": *text}, nil
		}}
		if a.Text == "!" {
			p.Confirm = "it is final"
		}
		return p, nil
	}
	return []mcp.Operation{
		mcp.DefineWrite(mcp.Operation{Tool: "append", Confirms: true}, plan),
		mcp.DefineWrite(mcp.Operation{Tool: "append_trusted", Tier: mcp.NeedsTrust}, plan),
	}
}

func (c client) tools() (names []string) {
	listed, err := c.session.ListTools(c.t.Context(), nil)
	require.NoError(c.t, err)
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func TestTheGuardsOfAWrite(t *testing.T) {
	t.Parallel()
	text, session := "a", &mcp.Session{}
	c := serveIn(t, session, appender(&text))
	assert.Equal(t, obj{"dry_run": true, "revision": "a", "would_be": "a!", "needs_confirm": true}, c.ok("append", obj{"text": "!", "dry_run": true, "idempotency_key": "k"}))
	c.fails("append", obj{"text": "!"}, "it is final, so it needs confirm: true", "code=confirm_required")
	c.fails("append", obj{"text": "b", "expected_revision": "z"}, "code=conflict")
	c.fails("append", obj{"text": "b", "expected_revision": ""}, "code=conflict", "must not exist")
	c.fails("append", obj{"text": "b", "dryrun": true}, `did you mean "dry_run"?`)
	c.fails("append", obj{"text": "b", "pretend": true}, `unknown field "pretend"`)
	c.fails("append", obj{"text": "bad"}, "that text is bad")
	assert.NoFileExists(t, session.AuditLog)

	once := obj{"text": "b", "expected_revision": "a", "idempotency_key": "k"}
	assert.Equal(t, obj{"revision": "ab"}, c.ok("append", once))
	assert.Equal(t, obj{"revision": "ab", "replayed": true}, c.ok("append", once))
	c.fails("append", obj{"text": "c", "idempotency_key": "k"}, "has been used for another call")
	assert.Equal(t, obj{"revision": "ab!"}, c.ok("append", obj{"text": "!", "confirm": true}))

	log, err := os.ReadFile(session.AuditLog)
	require.NoError(t, err)
	lines := slices.Collect(strings.Lines(string(log)))
	require.Len(t, lines, 2)
	var entry obj
	require.NoError(t, json.Unmarshal([]byte(lines[1]), &entry))
	assert.Subset(t, entry, obj{"tool": "append", "target": "the text", "before": "ab", "after": "ab!", "arguments": `{"text":"!"}`})

	unlogged := serveIn(t, &mcp.Session{AuditLog: filepath.Join(session.AuditLog, "below a file")}, appender(&text))
	unlogged.fails("append", obj{"text": "c"}, "nothing was changed")
	assert.Equal(t, "ab!", text)
}

func TestProfilesHoldOnEveryWayToATool(t *testing.T) {
	t.Parallel()
	for profile, want := range map[mcp.Profile]string{mcp.ReadOnly: "", mcp.Standard: "aaa", mcp.Trusted: "aaattt"} {
		text := ""
		ops := append(appender(&text), mcp.Operations()...)
		c := serveIn(t, &mcp.Session{Profile: profile}, slices.Concat(ops, mcp.Catalog(ops), mcp.Jobs(ops)))
		for _, call := range [][2]string{{"append", "a"}, {"append_trusted", "t"}} {
			inner := obj{"name": call[0], "arguments": obj{"text": call[1]}}
			for tool, arguments := range map[string]obj{call[0]: {"text": call[1]}, "call_tool": inner, "job_start": inner} {
				if !strings.Contains(want, call[1]) {
					c.fails(tool, arguments, "code=forbidden", "--profile")
				} else if id := c.ok(tool, arguments)["job_id"]; id != nil {
					c.ok("job_status", obj{"job_id": id, "wait_ms": 60000})
				}
			}
		}
		assert.Equal(t, want, text)
		assert.Equal(t, profile != mcp.ReadOnly, slices.Contains(c.tools(), "godot_click"))
		assert.Subset(t, c.tools(), []string{"godot_launch", "godot_get_tree", "godot_screenshot"})
	}
}

func TestAMistypedProfileIsRefused(t *testing.T) {
	t.Parallel()
	text, session := "", &mcp.Session{Profile: "read-only", AuditLog: filepath.Join(t.TempDir(), "audit.jsonl")}
	_, err := session.Run(t.Context(), appender(&text)[0], []byte(`{"text": "a"}`))
	assert.ErrorContains(t, err, `no profile "read-only"`)
	assert.Empty(t, text)
	assert.ErrorContains(t, session.Serve(t.Context(), strings.NewReader(""), io.Discard, nil), `no profile "read-only"`)
}

func TestTheCatalog(t *testing.T) {
	t.Parallel()
	c := serveIn(t, &mcp.Session{}, mcp.Catalog(slices.Concat(mcp.Operations(), mcp.ProjectOperations(), mcp.EditorOperations())))
	listed, err := c.session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	definitions, err := json.Marshal(listed.Tools)
	require.NoError(t, err)
	assert.Less(t, len(definitions), 4000)
	t.Log(len(definitions), "bytes")

	assert.Contains(t, c.ok("list_tools", nil)["tools"], "godot_click")
	assert.Contains(t, textOf(c.call("list_tools", obj{"query": "Baseline"})), "godot_screenshot_diff: Compare")
	assert.Contains(t, c.ok("describe_tool", obj{"name": "godot_launch"})["input_schema"].(obj)["required"], "project_path")
	c.fails("call_tool", obj{"name": "godot_clik"}, `did you mean "godot_click"?`)
	c.fails("call_tool", obj{"name": "godot_launch"}, "project_path is required")
	c.ok("call_tool", obj{"name": "godot_launch", "arguments": obj{"project_path": filepath.Join(fixtures, "menu"), "clock": "lockstep"}})
	assert.IsType(t, &sdk.ImageContent{}, c.call("call_tool", obj{"name": "godot_screenshot"}).Content[0])
}

func TestJobs(t *testing.T) {
	t.Setenv("STAGEHAND_CALL_TIMEOUT_MS", "20000")
	c := serve(t, mcp.Jobs(mcp.Operations())...)
	start := func(tool string, arguments obj) obj {
		return obj{"job_id": c.ok("job_start", obj{"name": tool, "arguments": arguments})["job_id"], "wait_ms": 60000}
	}
	launch := start("godot_launch", obj{"project_path": filepath.Join(fixtures, "menu"), "headless": true})
	assert.Subset(t, c.ok("job_status", launch)["result"], obj{"instance_id": "default"})

	forever := obj{"selector": "name:Nobody", "timeout_ms": 60000}
	waiting := obj{"job_id": start("godot_wait_for_node", forever)["job_id"]}
	for c.ok("job_status", waiting)["progress"] == nil {
		c.step(1)
	}
	assert.Subset(t, c.ok("job_status", waiting)["progress"], obj{"total": 60.0, "message": "waiting"})
	assert.Equal(t, "cancelled", c.ok("job_cancel", waiting)["status"])

	assert.Equal(t, "failed", dataOf(t, c.fails("job_status", start("godot_click", obj{"selector": "name:Nobody"}), "node_not_found"))["status"])
	c.fails("job_status", obj{"job_id": 99}, "no job 99")
	start("godot_wait_for_node", forever) // The server ends without waiting for it.
}

func TestPrompts(t *testing.T) {
	t.Parallel()
	c := serve(t)
	listed, err := c.session.ListPrompts(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, listed.Prompts, 5)
	var tools []string
	for _, op := range slices.Concat(mcp.Operations(), mcp.ProjectOperations()) {
		tools = append(tools, op.Tool)
	}
	for _, prompt := range listed.Prompts {
		got, err := c.session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{prompt.Arguments[0].Name: "100%s"}})
		require.NoError(t, err)
		text := got.Messages[0].Content.(*sdk.TextContent).Text
		assert.Contains(t, text, ": 100%s\n")
		assert.Subset(t, tools, regexp.MustCompile(`godot_\w+`).FindAllString(text, -1))
	}
}
