package mcp_test

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/mcp"
)

var fixtures, _ = filepath.Abs("../testdata")

type obj = map[string]any

// A client talks to a server of its own over the real protocol.
type client struct {
	t       testing.TB
	session *sdk.ClientSession
	// progress gets the first notifications.
	progress chan sdk.ProgressNotificationParams
}

func serve(t testing.TB, extra ...mcp.Operation) client {
	t.Helper()
	return serveIn(t, &mcp.Session{}, append(mcp.Operations(), extra...))
}

// serveIn serves exactly these operations. The audit log is the test's own, unless the session names one.
func serveIn(t testing.TB, in *mcp.Session, ops []mcp.Operation) client {
	t.Helper()
	if in.AuditLog == "" {
		in.AuditLog = filepath.Join(t.TempDir(), "audit.jsonl")
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	var served sync.WaitGroup
	served.Go(func() {
		assert.NoError(t, in.Serve(context.Background(), serverIn, serverOut, ops))
	})
	progress := make(chan sdk.ProgressNotificationParams, 10)
	options := &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, told *sdk.ProgressNotificationClientRequest) {
		select {
		case progress <- *told.Params:
		default:
		}
	}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	require.NoError(t, err)
	t.Cleanup(func() {
		session.Close()
		served.Wait()
	})
	return client{t, session, progress}
}

// launched serves a fixture: headless, in lockstep and with unsafe calls, unless more says otherwise.
func launched(t testing.TB, project string, more obj) client {
	t.Helper()
	c, arguments := serve(t), obj{"project_path": filepath.Join(fixtures, project), "clock": "lockstep", "headless": true, "allow_unsafe": true}
	for name, value := range more {
		arguments[name] = value
	}
	c.ok("godot_launch", arguments)
	return c
}

func (c client) call(tool string, arguments obj) *sdk.CallToolResult {
	c.t.Helper()
	result, err := c.session.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(c.t, err)
	return result
}

func textOf(result *sdk.CallToolResult) string {
	return result.Content[len(result.Content)-1].(*sdk.TextContent).Text
}

// dataOf returns a result's structured content, or else the JSON in its text.
func dataOf(t testing.TB, result *sdk.CallToolResult) (data obj) {
	t.Helper()
	if structured, ok := result.StructuredContent.(obj); ok {
		return structured
	}
	require.NoError(t, json.Unmarshal([]byte(textOf(result)), &data), textOf(result))
	return data
}

// ok calls a tool that must succeed.
func (c client) ok(tool string, arguments obj) obj {
	c.t.Helper()
	result := c.call(tool, arguments)
	require.False(c.t, result.IsError, textOf(result))
	return dataOf(c.t, result)
}

// fails calls a tool that must fail with these words.
func (c client) fails(tool string, arguments obj, words ...string) *sdk.CallToolResult {
	c.t.Helper()
	result := c.call(tool, arguments)
	require.True(c.t, result.IsError, textOf(result))
	for _, word := range words {
		assert.Contains(c.t, textOf(result), word)
	}
	return result
}

func (c client) get(selector, property string) any {
	c.t.Helper()
	return c.ok("godot_get_property", obj{"selector": selector, "property": property})["value"]
}

func (c client) eval(selector, expression string) any {
	c.t.Helper()
	return c.ok("godot_evaluate", obj{"context_node": selector, "expression": expression})["value"]
}
