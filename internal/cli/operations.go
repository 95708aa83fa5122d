package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A remote is the running game that a one-shot command goes to.
type remote struct {
	host, token string
	port        int
	timeout     time.Duration
}

// addOperation makes a command of one row of the table.
func addOperation(parent *cobra.Command, op mcp.Operation) {
	usage := strings.Fields(op.Command)
	for len(usage) > 1 && !strings.HasPrefix(usage[1], "<") {
		parent, usage = group(parent, usage[0]), usage[1:]
	}
	var to remote
	cmd := &cobra.Command{Use: strings.Join(usage, " "), Short: op.Doc, Long: op.Doc + "\n", Args: cobra.ExactArgs(len(usage) - 1)}
	choices := map[int][]string{}
	for _, p := range param.Of(op.Arguments()) {
		if at := slices.Index(usage[1:], "<"+p.Name+">"); at < 0 {
			addFlag(cmd, p)
		} else if choices[at] = p.Enum; describe(p) != "" {
			cmd.Long += fmt.Sprintf("\n  <%s>  %s", p.Name, describe(p))
		}
	}
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return choices[len(args)], cobra.ShellCompDirectiveNoFileComp
	}
	cmd.Flags().StringVar(&to.host, "host", "127.0.0.1", "The game's host.")
	cmd.Flags().IntVar(&to.port, "port", 0, "The game's port. Required.")
	cmd.Flags().StringVar(&to.token, "token", "", "The game's token. The default is STAGEHAND_AUTH_TOKEN.")
	cmd.Flags().DurationVar(&to.timeout, "timeout", 30*time.Second, "How long the whole command may take.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		arguments, err := gather(op, cmd, usage[1:], args)
		if err != nil {
			return failure.Usage.Errorf("%w", err)
		}
		return to.run(cmd, op, arguments)
	}
	parent.AddCommand(cmd)
}

// group returns the command that only holds others, such as "input".
func group(parent *cobra.Command, name string) *cobra.Command {
	if at := slices.IndexFunc(parent.Commands(), func(c *cobra.Command) bool { return c.Name() == name }); at >= 0 {
		return parent.Commands()[at]
	}
	cmd := &cobra.Command{Use: name, Short: "See '" + name + " --help' for its commands.", Args: noSuchCommand, RunE: func(cmd *cobra.Command, _ []string) error {
		return failure.Usage.Errorf("%s needs a subcommand; see '%s --help'", name, cmd.CommandPath())
	}}
	parent.AddCommand(cmd)
	return cmd
}

func addFlag(cmd *cobra.Command, p param.Param) {
	if p.Type == "boolean" {
		cmd.Flags().Bool(p.Flag, p.Default == "true", p.Doc)
		return
	}
	form := map[string]string{"string": "text", "number": "number"}[p.Type]
	if p.IsList() {
		form = "list"
	}
	cmd.Flags().Var(&rawFlag{strings.Trim(p.Default, `"`), cmp.Or(form, "JSON")}, p.Flag, describe(p))
	_ = cmd.RegisterFlagCompletionFunc(p.Flag, cobra.FixedCompletions(p.Enum, cobra.ShellCompDirectiveDefault)) // The flag exists.
}

func describe(p param.Param) string {
	return strings.TrimSpace(p.Doc + " " + strings.Join(p.Enum, "|"))
}

// A rawFlag keeps its text for the operation to check.
type rawFlag struct{ text, form string }

func (f *rawFlag) String() string { return f.text }
func (f *rawFlag) Type() string   { return f.form }

func (f *rawFlag) Set(text string) error {
	f.text = text
	return nil
}

// gather returns the arguments and flags as a JSON object, which it has checked.
func gather(op mcp.Operation, cmd *cobra.Command, positional, args []string) (json.RawMessage, error) {
	params, given := param.Of(op.Arguments()), map[string]any{}
	for _, p := range params {
		if at := slices.Index(positional, "<"+p.Name+">"); at >= 0 {
			given[p.Name] = valueOf(p, args[at])
		} else if flag := cmd.Flags().Lookup(p.Flag); flag.Changed {
			given[p.Name] = valueOf(p, flag.Value.String())
		}
	}
	data, err := json.Marshal(given)
	if err != nil {
		return nil, err
	}
	if _, err := (param.Rules{}).Bind(data, op.Arguments()); err != nil {
		return nil, namingFlag(cmd, params, err)
	}
	return data, nil
}

// namingFlag rewords an error that starts with an argument's name, if that is a flag here.
func namingFlag(cmd *cobra.Command, params []param.Param, err error) error {
	for _, p := range params {
		if rest, ok := strings.CutPrefix(err.Error(), p.Name); ok && strings.IndexAny(rest, " :[") == 0 && cmd.Flags().Lookup(p.Flag) != nil {
			return errors.New("--" + p.Flag + rest)
		}
	}
	return err
}

// valueOf reads text as JSON where that is wanted and possible, and otherwise as a string.
func valueOf(p param.Param, text string) any {
	switch {
	case p.IsList():
		items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		return items
	case p.Type != "string" && json.Valid([]byte(text)):
		return json.RawMessage(text)
	}
	return text
}

func (to remote) connect(ctx context.Context, session *mcp.Session) error {
	token := cmp.Or(to.token, os.Getenv("STAGEHAND_AUTH_TOKEN"))
	switch {
	case to.port == 0:
		return nil // Some operations, such as one on a saved clip, need no game.
	case to.port < 1 || to.port > 65535:
		return failure.Usage.Errorf("--port must be from 1 to 65535")
	case token == "":
		return failure.Usage.Errorf("there is no token: give --token, or set STAGEHAND_AUTH_TOKEN")
	}
	instance, err := launcher.Connect(ctx, to.host, to.port, token, 0, stagehand.AllowErrors())
	if err != nil {
		return failure.Of(ctx, err)
	}
	session.Add(mcp.DefaultInstance, instance, true)
	return nil
}

func (to remote) run(cmd *cobra.Command, op mcp.Operation, arguments json.RawMessage) error {
	ctx, cancel := bounded(cmd.Context(), to.timeout)
	defer cancel()
	session := new(mcp.Session)
	defer session.Close()
	if err := to.connect(ctx, session); err != nil {
		return err
	}
	reply, failed := session.Run(ctx, op, arguments)
	if to.port == 0 && failed != nil && failure.Of(ctx, failed).Outcome == failure.Connection {
		return failure.Usage.Errorf("--port is required")
	}
	if fields, ok := reply.Data.(mcp.Fields); ok && len(reply.Images) > 0 {
		// A tool sends its picture beside its data. A command has only the data.
		fields["mime_type"], fields["data"] = http.DetectContentType(reply.Images[0]), reply.Images[0]
	}
	var err error
	if reply.Data != nil {
		err = printJSON(cmd, reply.Data)
	}
	if failed != nil {
		return fmt.Errorf("%s: %w", cmp.Or(op.Action, cmd.Name()), failed)
	}
	return err
}

// bounded applies a --timeout, of which zero means none.
func bounded(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout, failure.Expired(fmt.Sprintf("the --timeout of %v has passed", timeout)))
}
