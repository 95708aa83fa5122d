package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

func isRunning(pid any) bool {
	process, err := os.FindProcess(int(pid.(float64)))
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}

func TestSeveralGames(t *testing.T) {
	t.Parallel()
	c := serve(t)
	assert.Contains(t, c.ok("godot_status", nil)["hint"], "godot_launch")
	c.fails("godot_get_tree", nil, "not connected", "godot_launch")
	c.fails("godot_launch", obj{"project_path": t.TempDir()}, "there is no project.godot")
	c.fails("godot_launch", obj{"project_path": "x", "headless": true, "expect_screenshots": true}, "expect_screenshots")
	c.fails("godot_launch", obj{"project_path": "x", "host": "example.invalid"}, "not loopback")

	launch := func(id, project string) obj {
		return c.ok("godot_launch", obj{"instance_id": id, "project_path": filepath.Join(fixtures, project), "headless": true, "allow_unsafe": true, "extra_args": []string{"leak"}})
	}
	replaced, other, first := launch("a", "values"), launch("b", "values"), launch("a", "menu")
	assert.Subset(t, first, obj{"instance_id": "a", "host": "127.0.0.1", "unsafe_methods_enabled": true, "stagehand_version": stagehand.Version})
	assert.False(t, isRunning(replaced["pid"]))
	assert.Equal(t, []any{"leak"}, c.ok("godot_evaluate", obj{"instance_id": "a", "expression": "OS.get_cmdline_user_args()"})["value"])
	assert.Equal(t, first["user_data_dir"], c.ok("godot_evaluate", obj{"instance_id": "a", "expression": "OS.get_user_data_dir()"})["value"])
	assert.Equal(t, 0.0, c.ok("godot_find_nodes", obj{"instance_id": "b", "selector": "class:Button"})["count"])
	assert.Equal(t, obj{"id": "b", "host": "127.0.0.1", "port": other["port"], "pid": other["pid"], "connected": true}, c.ok("godot_list_instances", nil)["instances"].([]any)[1])

	assert.Equal(t, obj{"disconnected": true, "instance_id": "b"}, c.ok("godot_disconnect", obj{"instance_id": "b"}))
	assert.False(t, isRunning(other["pid"]))
	assert.NoDirExists(t, other["user_data_dir"].(string))
	c.fails("godot_disconnect", obj{"instance_id": "b"}, `no instance "b"`)
	c.fails("godot_disconnect", nil, "instance_id is required")
}

func TestTheServerEndsItsGames(t *testing.T) {
	t.Parallel()
	var pid any
	t.Run("a client that leaves in the middle of a wait", func(t *testing.T) {
		c := launched(t, "menu", obj{"clock": nil})
		pid = c.ok("godot_get_info", nil)["pid"]
		go c.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "godot_wait_for_signal", Arguments: obj{"selector": "name:Main", "signal_name": "started", "timeout_ms": 60000}})
		for c.eval("name:Main", "started.get_connections().size()") == 0.0 {
			c.step(1)
		}
	})
	assert.False(t, isRunning(pid))
}

func TestStoppingTime(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", obj{"clock": nil})
	frame := c.ok("godot_pause", nil)["frame"].(float64)
	time.Sleep(100 * time.Millisecond) // Wall time passes, and the game must not notice.
	assert.Equal(t, frame+3, c.ok("godot_step", obj{"frames": 3})["frame"])
	assert.Subset(t, c.ok("godot_get_info", nil), obj{"frame": frame + 3, "frozen": true, "ready": false, "scene_ready": true, "lockstep": false})
	c.ok("godot_pause", obj{"paused": false})
	assert.Eventually(t, func() bool { return c.get("name:Main", "frames").(float64) > frame+5 }, time.Minute, 20*time.Millisecond)

	c.fails("godot_get_info", obj{"wait_ready_ms": 50}, "code=timeout")
	c.eval("/root", `get_tree().create_timer(0.2).timeout.connect(Engine.set_meta.bind(&"stagehand_ready", true))`)
	assert.Equal(t, true, c.ok("godot_get_info", obj{"wait_ready_ms": 60000})["ready"])
}

func TestACancelledSequenceReleasesWhatItHeld(t *testing.T) {
	t.Parallel()
	c := serve(t, mcp.OnGame(mcp.Operation{Tool: "hold"}, func(c *mcp.Call, g *stagehand.Game, _ struct{}) (any, error) {
		ctx, cancel := context.WithTimeout(c, 300*time.Millisecond)
		defer cancel()
		return nil, g.Try(ctx, func(g *stagehand.Game) { g.Sequence(stagehand.Press{Action: "jump", For: time.Hour}) })
	}))
	c.ok("godot_launch", obj{"project_path": filepath.Join(fixtures, "menu"), "headless": true, "allow_unsafe": true})
	c.fails("hold", nil)
	c.step(2)
	assert.Equal(t, []any{"+jump", "-jump"}, c.heard())
}

func TestErrorsOfTheGameAreToldOnceAndKept(t *testing.T) {
	t.Parallel()
	c := launched(t, "faults", nil)
	fault := func(name string) obj { return obj{"selector": "name:Main", "method": name} }
	raised := c.ok("godot_call_method", fault("pushed_error"))["game_errors"]
	assert.Equal(t, []any{obj{"frame": 1.0, "text": "save slot 1 is unreadable", "file": "res://main.gd", "line": 32.0, "count": 1.0}}, raised)
	assert.NotContains(t, c.ok("godot_get_game_state", nil), "game_errors")

	c.eval("/root", "range(5).map(func(i): print(i))")
	for range 2 {
		read := c.ok("godot_get_diagnostics", obj{"lines": 1})
		assert.Subset(t, read, obj{"errors": raised, "lines": []any{obj{"frame": 1.0, "text": "4"}}, "omitted_lines": 4.0})
	}
	c.fails("godot_call_method", fault("crash"), "crashed")
	assert.Equal(t, raised.([]any)[0], c.ok("godot_get_diagnostics", nil)["errors"].([]any)[0])
	assert.Subset(t, c.ok("godot_status", nil)["instances"].([]any)[0], obj{"state": "disconnected", "launched": true})
}

func TestCodeThatAScriptErrorCutShortIsNoSuccess(t *testing.T) {
	t.Parallel()
	c := launched(t, "faults", nil)
	for _, all := range []bool{false, true} {
		c.fails("godot_call_method", obj{"selector": "name:Main", "method": "null_access", "allow_multiple": all}, "cut it short: res://main.gd:24")
	}
	c.fails("godot_evaluate", obj{"context_node": "name:Main", "expression": "failed_assert()"}, "nothing is missing")
	c.ok("godot_call_method", obj{"selector": "name:Main", "method": "engine_error"})
}

func TestEveryShapeOfResultTellsOfTheGamesErrors(t *testing.T) {
	t.Parallel()
	raising := func(tool string, result any, err error) mcp.Operation {
		return mcp.OnGame(mcp.Operation{Tool: tool}, func(_ *mcp.Call, g *stagehand.Game, _ struct{}) (any, error) {
			g.Find("name:Main").Call("pushed_error")
			return result, err
		})
	}
	ops := []mcp.Operation{
		raising("object", struct{ Big int64 }{1<<53 + 1}, nil), raising("list", []int{1}, nil), raising("nothing", nil, nil),
		raising("prose", mcp.Reply{Prose: "a picture"}, nil), raising("verdict", mcp.Fields{"passed": false}, errors.New("no")), raising("error", nil, errors.New("no")),
	}
	c := serve(t, slices.Concat(ops, mcp.Catalog(ops), mcp.Jobs(ops))...)
	c.ok("godot_launch", obj{"project_path": filepath.Join(fixtures, "faults"), "headless": true, "clock": "lockstep"})
	for _, op := range ops {
		direct, inner := c.call(op.Tool, nil), c.call("call_tool", obj{"name": op.Tool})
		job := c.call("job_status", obj{"job_id": c.ok("job_start", obj{"name": op.Tool})["job_id"], "wait_ms": 60000})
		for _, result := range []*sdk.CallToolResult{direct, inner, job} {
			content, err := json.Marshal(result.Content)
			require.NoError(t, err)
			assert.Regexp(t, `game_errors.*save slot 1 is unreadable`, string(content), op.Tool)
		}
	}
	assert.Contains(t, textOf(c.call("object", nil)), `{"Big":9007199254740993,"game_errors":`)
}

func TestAWaitReportsItsProgress(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", obj{"clock": nil})
	ctx, cancel := context.WithCancel(t.Context())
	wait := &sdk.CallToolParams{Name: "godot_wait_for_signal", Arguments: obj{"selector": "name:Main", "signal_name": "started", "timeout_ms": 60000}}
	wait.SetProgressToken("mine")
	go c.session.CallTool(ctx, wait)
	first, second := <-c.progress, <-c.progress
	cancel()
	assert.Equal(t, sdk.ProgressNotificationParams{ProgressToken: "mine", Total: 60, Message: "waiting"}, first)
	assert.Greater(t, second.Progress, 0.1, "it is not sent for every frame")
	assert.Eventually(t, func() bool { return c.eval("name:Main", "started.get_connections().size()") == 0.0 },
		10*time.Second, 20*time.Millisecond, "a wait that is cancelled stops listening")
}

func TestASessionWithoutAClient(t *testing.T) {
	t.Parallel()
	instance, err := stagehand.Start(t.Context(), filepath.Join(fixtures, "menu"), stagehand.Headless())
	require.NoError(t, err)
	var session mcp.Session
	session.Add(mcp.DefaultInstance, instance, false)
	defer session.Close()
	type arguments struct {
		Node   mcp.Selector `json:"node,omitempty"`
		Hidden chan int     `json:"-"`
	}
	count := mcp.OnGame(mcp.Operation{Tool: "count"}, func(_ *mcp.Call, g *stagehand.Game, a arguments) (any, error) {
		return g.Find(string(a.Node)).Count(), nil
	})
	reply, err := session.Run(t.Context(), count, []byte(`{"node": "group:enemies"}`))
	require.NoError(t, err)
	assert.Equal(t, 2, reply.Data)
	_, err = session.Run(t.Context(), count, []byte(`{"node": "name:"}`))
	assert.ErrorContains(t, err, "node: bad selector")
}

func TestAFrozenGameBlocksNeitherStatusNorDisconnect(t *testing.T) {
	t.Setenv("STAGEHAND_CALL_TIMEOUT_MS", "500")
	c := launched(t, "faults", nil)
	pid := c.ok("godot_get_info", nil)["pid"]
	c.fails("godot_call_method", obj{"selector": "name:Main", "method": "endless_loop"}, "timed out")
	var stuck sync.WaitGroup
	stuck.Go(func() { c.fails("godot_step", obj{"frames": 200000}) })
	assert.Subset(t, c.ok("godot_status", nil)["instances"].([]any)[0], obj{"state": "unknown"})
	c.ok("godot_disconnect", obj{"instance_id": "default"})
	stuck.Wait()
	assert.False(t, isRunning(pid))
}

func TestABadLineDoesNotEndTheServer(t *testing.T) {
	t.Parallel()
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go mcp.Serve(t.Context(), in, out, nil)
	go io.WriteString(toServer, "{bad\n\r\n[]\n\ufeff"+`{"jsonrpc": "2.0", "id": 1, "method": "ping"}`+"\r\n")
	replies := bufio.NewScanner(fromServer)
	for _, want := range []string{`"code":-32700`, `"code":-32600`, `"id":1,"result"`} {
		require.True(t, replies.Scan())
		assert.Contains(t, replies.Text(), want)
	}
}

func TestToolsOfOnesOwn(t *testing.T) {
	t.Parallel()
	type arguments struct {
		Button string `json:"button" need:""`
		Times  int    `json:"times" default:"2" range:"1..5"`
	}
	c := serve(t,
		mcp.OnGame(mcp.Operation{Tool: "mash", Doc: "Click a button often."}, func(_ *mcp.Call, g *stagehand.Game, a arguments) (any, error) {
			for range a.Times {
				g.Find(a.Button).Click()
			}
			return mcp.Fields{"starts": g.Find("name:Main").Get("starts")}, nil
		}),
		mcp.Define(mcp.Operation{Tool: "explode"}, func(*mcp.Call, struct{}) (any, error) { panic("boom") }))
	c.ok("godot_launch", obj{"project_path": filepath.Join(fixtures, "menu"), "headless": true, "clock": "lockstep"})
	c.fails("explode", nil, "boom")
	assert.Equal(t, obj{"starts": 2.0}, c.ok("mash", obj{"button": "name:Start", "comment": "ignored"}))
	for words, wrong := range map[string]obj{
		"button is required": nil, "times: must be at most 5": {"button": "x", "times": 6}, "must be a whole number": {"button": "x", "times": 1.5},
		"button: must be a string, not 3": {"button": 3}, `did you mean "times"?`: {"button": "x", "time": 1},
	} {
		c.fails("mash", wrong, words)
	}

	tools, err := c.session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, obj{"type": "object", "required": []any{"button"}, "properties": obj{
		"button": obj{"type": "string"}, "times": obj{"type": "number", "default": 2.0, "minimum": 1.0, "maximum": 5.0},
		"instance_id": obj{"type": "string", "default": "default", "description": "Which game."},
	}}, tools.Tools[len(tools.Tools)-1].InputSchema)
}
