package cli

import (
	"encoding/base64"
	"fmt"
	"image/jpeg"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/mcp"
)

func TestEveryCommandOnARunningGame(t *testing.T) {
	t.Parallel()
	port, dir := gametest.Running(t, "testdata/menu", godotproc.Private, "STAGEHAND_ALLOW_UNSAFE=1"), t.TempDir()
	var used []string
	exits := func(code int, line string, more ...string) ran {
		t.Helper()
		used = append(used, line)
		r := runBinary(t, slices.Concat(strings.Fields(line), []string{"-port", fmt.Sprint(port), "--token=" + gametest.Token}, more)...)
		require.Equal(t, code, r.code, "%s: %+v", line, r)
		assert.NotContains(t, r.stdout+r.stderr, gametest.Token)
		return r
	}
	ok := func(line string, more ...string) obj {
		t.Helper()
		return exits(0, line, more...).data(t)
	}

	assert.Subset(t, ok("connect"), obj{"connected": true, "port": float64(port), "protocol": "gwp/1"})
	assert.Subset(t, ok("status")["game_state"], obj{"current_scene": "res://main.tscn"})
	assert.Subset(t, ok("info"), obj{"launched": false, "scene_ready": true})
	assert.Equal(t, obj{"coins": 7.0}, ok("tree --root-path /root/Bank --properties coins,nothing")["properties"])
	assert.Equal(t, 2.0, ok("find --limit 1 group:enemies")["count"])

	assert.Equal(t, 7.0, ok("property set name:Bank coins -5")["previous_value"])
	assert.Equal(t, "{\n  \"type\": \"int\",\n  \"value\": -5\n}\n", exits(0, "property get name:Bank coins").stdout)
	ok("property set name:Score text", "--", "--not a flag")
	assert.Equal(t, "--not a flag", ok("eval text --context-node name:Score")["value"])
	assert.Equal(t, true, ok(`call name:Boss is_in_group --args ["enemies"]`)["return_value"])
	assert.Contains(t, exits(4, "property get name:Nobody x").stderr, "error: get_property: get_property failed: no node matches (code=node_not_found")
	exits(4, "property get /root/StagehandServer name")
	exits(2, "property set name:Bank coins many")

	ok("input click --selector text=Start")
	ok("wait property name:Score text --operator contains --expected Score")
	ok(`input move --coordinates {"x":5,"y":5}`)
	ok("input text héllo --selector name:Field --delay-ms 0")
	ok("input key Backspace")
	ok("wait property name:Field text --operator equals --expected héll")
	ok("input focus --selector /root")
	ok(`input sequence --presses [{"key":"F1"}]`)
	ok("input action jump --hold-ms 600000")
	assert.Equal(t, true, ok(`eval Input.is_action_pressed("jump")`)["value"], "the hold outlasts its command")
	for _, action := range []string{"begin", `move --drag-to {"x":310,"y":112}`, "end"} {
		ok(`input touch --index 1 --position {"x":310,"y":110} --action ` + action)
	}
	ok("eval get_tree().process_frame.connect(started.emit.bind(4,null)) --context-node name:Main")
	assert.Equal(t, []any{4.0, nil}, ok("wait signal name:Main started")["args"])
	exits(6, "wait node name:Nobody --timeout-ms 50")
	exits(6, "wait node name:Nobody --timeout 1s")

	assert.NotEmpty(t, ok("screenshot")["data"])
	folders := []string{"--selector", "name:Swatch", "--baseline-dir", dir, "--artifact-dir", dir}
	assert.FileExists(t, ok("screenshot", "--out", filepath.Join(dir, "whole.png"))["path"].(string))
	exits(1, "screenshot --diff swatch", folders...)
	ok("screenshot --baseline swatch", folders...)
	ok("property set name:Swatch color [0,0,1,1]")
	assert.Equal(t, false, exits(5, "screenshot --diff swatch", folders...).data(t)["pass"])

	assert.Contains(t, ok("performance --monitors OBJECT_NODE_COUNT")["metrics"], "OBJECT_NODE_COUNT")
	assert.Equal(t, false, exits(5, "performance --assert OBJECT_NODE_COUNT --threshold 1").data(t)["passed"])
	ok("leaks start")
	ok("spatial snapshot")
	ok("spatial changes")
	assert.Contains(t, exits(0, `spatial query nearest --from-node name:Grunt`).stdout, "/root/Main/Boss")
	ok("dashcam start")
	ok("clip summary")
	shown := ok("clip picture")
	assert.Equal(t, "image/jpeg", shown["mime_type"])
	_, err := jpeg.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(fmt.Sprint(shown["data"]))))
	assert.NoError(t, err)
	assert.Empty(t, ok("diagnostics")["errors"])
	assert.Equal(t, "res://main.tscn", ok("scene res://other.tscn")["previous_scene"])
	exits(3, "connect", "--token", "wrong")

	for _, op := range mcp.Operations() {
		command, _, _ := strings.Cut(op.Command, " <")
		assert.True(t, slices.ContainsFunc(used, func(line string) bool { return strings.HasPrefix(line, command) }), "%q is not tested", command)
	}
}

func TestAScenarioThatConnects(t *testing.T) {
	port, out := gametest.Running(t, "testdata/faults", godotproc.Headless), t.TempDir()
	target := obj{"mode": "connect", "port": port}
	run := func(step obj) ran { return runBinary(t, "run", "--out-dir", out, scenarioFile(t, target, step)) }
	assert.Equal(t, 3, run(obj{"action": "ping"}).code)

	target["token_env"] = "GAME_TOKEN"
	t.Setenv("GAME_TOKEN", gametest.Token)
	assert.Equal(t, 0, run(obj{"action": "ping"}).code)
	assert.Equal(t, 4, run(obj{"action": "evaluate", "with": obj{"expression": "1"}}).code)
	failed := runBinary(t, "run", "--out-dir", out, scenarioFile(t, target,
		obj{"action": "set_property", "with": obj{"selector": "name:Main", "property": "in_process", "value": "null_access"}},
		obj{"action": "sleep", "with": obj{"duration_ms": 100}}))
	assert.Equal(t, 5, failed.code, failed.stderr)

	written, err := os.ReadDir(out)
	require.NoError(t, err)
	assert.Len(t, written, 4)
	for _, entry := range written {
		data, err := os.ReadFile(filepath.Join(out, entry.Name()))
		require.NoError(t, err)
		assert.NotContains(t, string(data), gametest.Token)
	}
}

func TestAPortThatIsNoGame(t *testing.T) {
	t.Parallel()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer socket.Close()
	go func() {
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			conn.Close()
		}
	}()
	r := runBinary(t, "status", "--token", "x", "--port", fmt.Sprint(socket.Addr().(*net.TCPAddr).Port))
	assert.Equal(t, 3, r.code, r.stderr)
}
