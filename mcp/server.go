package mcp

import (
	"bytes"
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

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

const instructions = `Stagehand plays a Godot 4 game. godot_launch starts a project as it is; godot_connect attaches to a running game.
With clock "lockstep" the game stands still between calls, repeats exactly, and waits run faster than real time.
Selectors: text:Start, text=Exact, name:Mob*, class:Button, group:enemies, role:check_box, %Unique, /root/Main, joined by >>.
A result lists the game's new errors as game_errors.`

// Serve answers an MCP client with the tools among ops, until the client leaves
// or ctx ends. It then ends the games that it launched.
func Serve(ctx context.Context, in io.Reader, out io.Writer, ops []Operation) error {
	timeout, err := callTimeout()
	if err != nil {
		return err
	}
	if stdout := os.Stdout; out == stdout { // A stray print must not reach the client.
		os.Stdout = os.Stderr
		defer func() { os.Stdout = stdout }()
	}
	session := &Session{CallTimeout: timeout}
	defer session.Close()
	server := sdk.NewServer(&sdk.Implementation{Name: "godot-stagehand", Version: stagehand.Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, op := range ops {
		if op.Tool != "" {
			server.AddTool(op.tool(), session.handler(ctx, op))
		}
	}
	err = server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func callTimeout() (time.Duration, error) {
	const name = "STAGEHAND_CALL_TIMEOUT_MS"
	text := os.Getenv(name)
	if text == "" {
		return 30 * time.Second, nil
	}
	ms, err := strconv.Atoi(text)
	if err != nil || ms < 1 || ms > 86_400_000 {
		return 0, UsageFailure.Errorf("%s must be a whole number from 1 to 86400000, not %q", name, text)
	}
	return Milliseconds(ms).Duration(), nil
}

func (op Operation) tool() *sdk.Tool {
	return &sdk.Tool{Name: op.Tool, Description: op.Doc, InputSchema: objectSchema(op.params), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: op.Tier == Reads}}
}

func (s *Session) handler(server context.Context, op Operation) sdk.ToolHandler {
	return func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(server, cancel)() // The server waits for its calls before it ends.
		request, err := op.Bind(call.Params.Arguments, false)
		if err != nil {
			return toolResult(Reply{}, UsageFailure.Errorf("%w", err)), nil
		}
		return toolResult(s.Run(ctx, request)), nil
	}
}

func toolResult(reply Reply, failed *Error) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: failed != nil}
	for _, image := range reply.Images {
		result.Content = append(result.Content, &sdk.ImageContent{Data: image, MIMEType: http.DetectContentType(image)})
	}
	data, err := Marshal(reply.Data, "")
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
	return result
}

// Marshal writes a result as a line of JSON, or with an indent as several. It
// leaves the >> of a selector readable.
func Marshal(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
