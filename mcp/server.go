package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

const instructions = `Stagehand plays a Godot 4 game. godot_launch starts a project as it is; godot_connect attaches to a running game.
With clock "lockstep" the game stands still between calls, repeats exactly, and waits run faster than real time.
Selectors: text:Start, text=Exact, name:Mob*, class:Button, group:enemies, role:check_box, %Unique, /root/Main, joined by >>.
A result lists the game's new errors as game_errors.`

// Serve is [Session.Serve] with the standard profile.
func Serve(ctx context.Context, in io.Reader, out io.Writer, ops []Operation) error {
	return new(Session).Serve(ctx, in, out, ops)
}

// Serve answers an MCP client with the tools among ops, until the client leaves
// or ctx ends. It then closes the session. Without a CallTimeout, calls get 30 s
// or what STAGEHAND_CALL_TIMEOUT_MS says.
func (s *Session) Serve(ctx context.Context, in io.Reader, out io.Writer, ops []Operation) error {
	timeout, err := callTimeout()
	if err = cmp.Or(err, s.Profile.check()); err != nil {
		return err
	}
	s.CallTimeout, s.serving = cmp.Or(s.CallTimeout, timeout), true
	if stdout := os.Stdout; out == stdout { // A stray print must not reach the client.
		os.Stdout = os.Stderr
		defer func() { os.Stdout = stdout }()
	}
	defer s.Close()
	server := sdk.NewServer(&sdk.Implementation{Name: "godot-stagehand", Version: stagehand.Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, op := range s.Profile.offered(ops) {
		server.AddTool(op.tool(), s.handler(ctx, op))
	}
	server.AddReceivingMiddleware(s.explainingRefusals(ops))
	addPrompts(server)
	s.addResources(server)
	stdio := &lines{in: bufio.NewReader(in), out: out}
	err = server.Run(ctx, &sdk.IOTransport{Reader: stdio, Writer: stdio, MaxLineLength: -1})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func callTimeout() (time.Duration, error) {
	const name = "STAGEHAND_CALL_TIMEOUT_MS"
	text := os.Getenv(name)
	if text == "" {
		return 30 * time.Second, nil
	}
	ms, err := strconv.Atoi(text)
	if err != nil || ms < 1 || ms > 86_400_000 {
		return 0, failure.Usage.Errorf("%s must be a whole number from 1 to 86400000, not %q", name, text)
	}
	return param.Milliseconds(ms).Duration(), nil
}

func (op Operation) tool() *sdk.Tool {
	return &sdk.Tool{Name: op.Tool, Description: op.Doc, InputSchema: param.Schema(op.sent), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: op.Tier == Reads}}
}

func (s *Session) handler(server context.Context, op Operation) sdk.ToolHandler {
	return func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(server, cancel)() // The server waits for its calls before it ends.
		if token := call.Params.GetProgressToken(); token != nil {
			ctx = context.WithValue(ctx, progressKey{}, notifier(ctx, call.Session, token))
		}
		return toolResult(s.Run(ctx, op, call.Params.Arguments)), nil
	}
}

// notifier sends a call's progress, which must grow, at most five times a second.
func notifier(ctx context.Context, client *sdk.ServerSession, token any) progressFunc {
	var last time.Time
	told := -1.0
	return func(done, total float64, message string) {
		if done > told && time.Since(last) > 200*time.Millisecond {
			last, told = time.Now(), done
			// If the client is gone, the call ends anyway.
			_ = client.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message})
		}
	}
}

// explainingRefusals says why a tool is refused, also one that the profile leaves out of the list.
func (s *Session) explainingRefusals(ops []Operation) sdk.Middleware {
	refusals := map[string]error{}
	for _, op := range ops {
		refusals[op.Tool] = s.Profile.refusal(op)
	}
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil && refusals[call.Params.Name] != nil {
				return toolResult(Reply{}, refusals[call.Params.Name]), nil
			}
			return next(ctx, method, request)
		}
	}
}

func toolResult(reply Reply, failed error) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: failed != nil}
	for _, image := range reply.Images {
		result.Content = append(result.Content, &sdk.ImageContent{Data: image, MIMEType: http.DetectContentType(image)})
	}
	data, err := plainjson.Marshal(reply.Data, "")
	text := string(bytes.TrimSpace(data))
	switch {
	case err != nil:
		text, result.IsError = fmt.Sprint("the result cannot be written as JSON: ", err), true
	case reply.Prose != "":
		if text = reply.Prose; reply.Data != nil {
			result.StructuredContent = json.RawMessage(data)
		}
	case failed != nil && reply.Data == nil:
		text = failed.Error()
	}
	result.Content = append(result.Content, &sdk.TextContent{Text: text})
	if len(reply.raised) > 0 {
		raised, _ := plainjson.Marshal(Fields{"game_errors": reply.raised}, "") // These are plain values.
		result.Content = append(result.Content, &sdk.TextContent{Text: string(bytes.TrimSpace(raised))})
	}
	return result
}
