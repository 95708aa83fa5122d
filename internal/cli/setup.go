package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
)

func setupCommand() *cobra.Command {
	var force, undo bool
	cmd := &cobra.Command{
		Use:   "setup <project>",
		Short: "Install the addon, for attaching to a game that is already running.",
		Long: `Copies the addon into a Godot project, enables its editor plugin and adds the
StagehandServer autoload. Run it again to upgrade. A game that Stagehand
launches from its project needs no addon.`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			change, describe := addon.Setup, describeSetup
			if undo {
				change, describe = addon.Undo, describeUndo
			}
			report, err := change(args[0], force)
			if err == nil {
				describe(cmd.OutOrStdout(), report)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "Also replace edited files (they are backed up), a newer addon, or another StagehandServer autoload.")
	cmd.Flags().BoolVar(&undo, "undo", false, "Take back what setup did.")
	return cmd
}

func describeSetup(out io.Writer, r *addon.Report) {
	switch {
	case !r.Files:
		fmt.Fprintf(out, "The addon in %s is up to date (%s).\n", r.Dir, addon.Version())
	case r.Before.Original:
		fmt.Fprintf(out, "Replaced the addon of mrf/godot-stagehand in %s with %s.\n", r.Dir, addon.Version())
	case r.Before.Version != "" && r.Before.Version != addon.Version():
		fmt.Fprintf(out, "Changed the addon in %s from %s to %s.\n", r.Dir, r.Before.Version, addon.Version())
	default:
		fmt.Fprintf(out, "Installed the addon (%s) in %s.\n", addon.Version(), r.Dir)
	}
	if !r.Before.Plugin {
		fmt.Fprintln(out, "Enabled its editor plugin in project.godot.")
	}
	if !r.Before.Autoload {
		fmt.Fprintln(out, "Added the StagehandServer autoload to project.godot.")
	}
	describeRest(out, r)
	program, err := os.Executable()
	if err != nil {
		program = "godot-stagehand"
	}
	fmt.Fprint(out, "\nAdd this to your MCP client's configuration:\n\n")
	config, _ := plainjson.Marshal(map[string]any{"mcpServers": map[string]any{"godot-stagehand": map[string]string{"command": program}}}, "  ") // These are plain values.
	fmt.Fprintf(out, "%s", config)
	fmt.Fprint(out, `
To attach to a game, turn on Stagehand in the editor's toolbar and run it, or
start it with --stagehand. Pass its token to godot_connect: the toolbar's set-up
dialog shows it, and a game that was given none prints one.
`)
}

func describeUndo(out io.Writer, r *addon.Report) {
	if !r.Files && !r.Settings {
		fmt.Fprintf(out, "There is nothing to undo in %s.\n", r.Dir)
		return
	}
	fmt.Fprintf(out, "Took back the set-up of %s.\n", r.Dir)
	describeRest(out, r)
}

func describeRest(out io.Writer, r *addon.Report) {
	if r.Backup != "" {
		fmt.Fprintf(out, "The files that were in the way are saved in %s.\n", r.Backup)
	}
	if len(r.Kept) > 0 {
		fmt.Fprintf(out, "Your own and edited files stay in %s: %s.\n", addon.Folder, strings.Join(r.Kept, ", "))
	}
	if r.Files || r.Settings {
		fmt.Fprintln(out, "If the project is open in the editor, choose Project > Reload Current Project.")
	}
}
