package cli

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A pipe speaks to the built server line by line, so that no client's time is counted.
type pipe struct {
	b   *testing.B
	in  io.WriteCloser
	out *bufio.Reader
	cmd *exec.Cmd
}

func openServer(b *testing.B) *pipe {
	p := &pipe{b: b, cmd: exec.Command(gametest.Binary(b))}
	p.in, _ = p.cmd.StdinPipe()
	out, _ := p.cmd.StdoutPipe()
	p.out = bufio.NewReader(out)
	require.NoError(b, p.cmd.Start())
	p.ask("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}`)
	fmt.Fprintln(p.in, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
	return p
}

func (p *pipe) ask(method, params string) {
	fmt.Fprintf(p.in, `{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`+"\n", method, params)
	line, err := p.out.ReadString('\n')
	require.NoError(p.b, err)
	require.NotRegexp(p.b, `^.{0,40}"error"|"isError":true}}\n`, line[:min(len(line), 2000)])
}

func (p *pipe) call(tool, arguments string) {
	p.ask("tools/call", fmt.Sprintf(`{"name": %q, "arguments": %s}`, tool, arguments))
}

func (p *pipe) close() {
	p.in.Close()
	require.NoError(p.b, p.cmd.Wait())
}

// BenchmarkInitialize includes the start and the end of the process.
func BenchmarkInitialize(b *testing.B) {
	gametest.Binary(b)
	for b.Loop() {
		openServer(b).close()
	}
	gametest.AtMost(b, 50, b.Elapsed().Seconds()*1e3/float64(b.N), "ms")
}

func BenchmarkToolCall(b *testing.B) {
	project := gametest.Path("testdata/menu")
	game, server := stagehand.Launch(b, project, stagehand.Headless()), openServer(b)
	defer server.close()
	server.call("godot_launch", fmt.Sprintf(`{"project_path": %q, "headless": true, "clock": "lockstep"}`, project))
	for _, tc := range []struct {
		tool, arguments string
		inGo            func()
	}{
		{"godot_get_property", `{"selector": "name:Boss", "property": "position"}`, func() { game.Find("name:Boss").Get("position") }},
		{"godot_click", `{"selector": "name:Sound"}`, func() { game.Find("name:Sound").Click() }},
		{"godot_step", `{"frames": 60}`, func() { game.Step(60) }},
	} {
		b.Run(tc.tool, func(b *testing.B) {
			var direct, served time.Duration
			for b.Loop() {
				began := time.Now()
				tc.inGo()
				between := time.Now()
				server.call(tc.tool, tc.arguments)
				direct, served = direct+between.Sub(began), served+time.Since(between)
			}
			gametest.AtMost(b, 1, (served-direct).Seconds()*1e3/float64(b.N), "ms-more-than-Go")
			b.ReportMetric(float64(served)/float64(direct), "x-go")
		})
	}
}

// BenchmarkLargeGame goes through the server to a tree of 50,000 nodes.
func BenchmarkLargeGame(b *testing.B) {
	server := openServer(b)
	defer server.close()
	server.call("godot_launch", fmt.Sprintf(`{"project_path": %q, "headless": true, "clock": "lockstep", "allow_unsafe": true}`, gametest.Path("testdata/large")))
	server.call("godot_call_method", `{"selector": "name:Main", "method": "build", "args": [50000]}`)
	for _, tc := range []struct {
		name, tool, arguments string
		target                float64
	}{
		{"find_by_name", "godot_find_nodes", `{"selector": "name:N250_50"}`, 20},
		{"find_by_text", "godot_find_nodes", `{"selector": "text:Go on"}`, 20},
		{"click_by_text", "godot_click", `{"selector": "text:Go on"}`, 100},
		{"tree", "godot_get_tree", `{"max_nodes": 60000}`, 500},
	} {
		b.Run(tc.name, func(b *testing.B) {
			for b.Loop() {
				server.call(tc.tool, tc.arguments)
			}
			gametest.AtMost(b, tc.target, b.Elapsed().Seconds()*1e3/float64(b.N), "ms")
		})
	}
}

// BenchmarkScenario runs the example scenario through the binary, and the same steps in Go, turn about.
func BenchmarkScenario(b *testing.B) {
	var run, inGo time.Duration
	for binary := gametest.Binary(b); b.Loop(); {
		began := time.Now()
		require.NoError(b, exec.Command(binary, "run", gametest.Path("examples/scenarios/first_round.json")).Run())
		between := time.Now()
		instance, err := stagehand.Start(b.Context(), gametest.Path("examples/starfall"))
		require.NoError(b, err)
		require.NoError(b, instance.Try(b.Context(), func(g *stagehand.Game) {
			g.Find("text=Play").Click()
			g.Find("name:Boat").Expect().ToBeVisible()
			g.HoldUntil("move_right", g.Find("name:Boat"), "position.x > 500").Screenshot()
		}))
		require.NoError(b, instance.Close())
		run, inGo = run+between.Sub(began), inGo+time.Since(between)
	}
	b.ReportMetric(float64(run.Milliseconds())/float64(b.N), "ms/run")
	b.ReportMetric(float64(run)/float64(inGo), "x-go")
}

// BenchmarkCommand is a whole one-shot command, on a game that runs by itself.
func BenchmarkCommand(b *testing.B) {
	port := fmt.Sprint(gametest.Running(b, "testdata/menu", godotproc.Headless))
	for binary := gametest.Binary(b); b.Loop(); {
		require.NoError(b, exec.Command(binary, "property", "get", "name:Boss", "position", "--port", port, "--token", gametest.Token).Run())
	}
}
