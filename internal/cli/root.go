// Package cli is the command line of godot-stagehand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Main runs the command that the process was given, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	return execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(respelled(root, args))
	// What goes wrong before a command runs is a mistake in the command line.
	running := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		running = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !running:
		fmt.Fprintf(stderr, "error: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return int(failure.Usage)
	}
	fmt.Fprintln(stderr, "error:", err)
	return int(failure.Of(ctx, err).Outcome)
}

func rootCommand() *cobra.Command {
	serve := serveCommand()
	root := &cobra.Command{
		Use: "godot-stagehand", Short: "Play, test and inspect Godot 4 games. With no command, serve MCP over stdio.",
		Version: version(), RunE: serve.RunE, Args: noSuchCommand, SilenceErrors: true, SilenceUsage: true,
	}
	root.SetVersionTemplate("{{.Version}}")
	root.AddCommand(serve, runCommand(), actionsCommand(), probeCommand(), skillCommand(), setupCommand(), doctorCommand(), installCommand(), coverCommand(), recordCommand(), initCommand(), exploreCommand())
	root.AddCommand(&cobra.Command{Use: "version", Short: "Print the version.", Args: cobra.NoArgs, Run: func(cmd *cobra.Command, _ []string) {
		fmt.Fprint(cmd.OutOrStdout(), version())
	}})
	for _, op := range toolSet("all") {
		if op.Command != "" {
			addOperation(root, op)
		}
	}
	return root
}

// noSuchCommand refuses a word that names none of a command's subcommands.
func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return fmt.Errorf("unknown command %q; %s", args[0], suggest.Hint(args[0], names))
}

func version() string {
	built := map[string]string{"vcs.revision": "unknown", "vcs.time": "unknown"}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			built[setting.Key] = setting.Value
		}
	}
	return fmt.Sprintf("godot-stagehand %s\ncommit:   %s\nbuilt:    %s\ngo:       %s\nprotocol: %s\n",
		stagehand.Version, built["vcs.revision"], built["vcs.time"], runtime.Version(), param.Protocol)
}

func printJSON(cmd *cobra.Command, value any) error {
	data, err := plainjson.Marshal(value, "  ")
	if err == nil {
		_, err = cmd.OutOrStdout().Write(data)
	}
	return err
}
