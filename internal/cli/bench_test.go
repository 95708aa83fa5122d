package cli

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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
