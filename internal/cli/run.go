package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/mcp/scenario"
)

func runCommand() *cobra.Command {
	var options scenario.Options
	var timeout time.Duration
	var quiet bool
	cmd := &cobra.Command{Use: "run <file>", Short: "Run a scenario, and print its report.", Args: cobra.ExactArgs(1)}
	flags := cmd.Flags()
	flags.StringVar(&options.OutDir, "out-dir", "", "A folder for the reports, the log, the trace and the pictures.")
	flags.StringVar(&options.JSON, "json", "", "A file for the report.")
	flags.StringVar(&options.JUnit, "junit", "", "A file for the JUnit report.")
	flags.StringVar(&options.BaselineDir, "baseline-dir", "", "In place of the scenario's baseline_dir.")
	flags.StringVar(&options.Engine, "godot-bin", "", "In place of target.godot_bin.")
	flags.StringVar(&options.Project, "project-path", "", "In place of target.project_path.")
	flags.StringVar(&options.Token, "token", "", "The token, in connect mode.")
	flags.StringArrayVar(&options.AllowErrors, "allow-errors", nil, "A regular expression for errors of the game that do not fail the run. It can be repeated.")
	flags.DurationVar(&timeout, "timeout", 0, "How long the run may take.")
	flags.BoolVar(&quiet, "quiet", false, "Print no progress.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := scenario.Load(args[0])
		if err != nil {
			return err
		}
		if !quiet {
			options.Progress = cmd.ErrOrStderr()
		}
		ctx, cancel := bounded(cmd.Context(), timeout)
		defer cancel()
		report := s.Execute(ctx, options)
		if report.Unwritten != nil {
			cmd.PrintErrln("artifact error:", report.Unwritten)
		}
		cmd.PrintErrln(report.Summary())
		return cmp.Or(report.Err(), printJSON(cmd, report))
	}
	return cmd
}

func actionsCommand() *cobra.Command {
	return &cobra.Command{Use: "actions", Short: "List the actions of a scenario.", Args: cobra.NoArgs, Run: func(cmd *cobra.Command, _ []string) {
		for _, op := range scenario.Actions() {
			fmt.Fprintf(cmd.OutOrStdout(), "%-20s %s\n", op.Action, op.Doc)
			names := map[bool][]string{}
			for _, p := range param.Of(op.Arguments()) {
				names[p.Required] = append(names[p.Required], p.Name)
			}
			for i, label := range []string{"required", "optional"} {
				if listed := names[i == 0]; len(listed) > 0 {
					fmt.Fprintf(cmd.OutOrStdout(), "%20s %s: %s\n", "", label, strings.Join(listed, ", "))
				}
			}
		}
	}}
}
