package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/cover"
	"github.com/godot-stagehand/godot-stagehand/internal/failure"
)

func coverCommand() *cobra.Command {
	var least float64
	cmd := &cobra.Command{Use: "cover <dir>", Short: "Print the coverage that STAGEHAND_COVER has gathered in a folder, and write index.html there.", Args: cobra.ExactArgs(1)}
	cmd.Flags().Float64Var(&least, "min", 0, "Fail if fewer than this percentage of the lines ran.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(least >= 0 && least <= 100) { // NaN would pass any coverage.
			return failure.Usage.Errorf("--min must be from 0 to 100")
		}
		profile, err := cover.Load(args[0])
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no coverage in %s: run the tests with STAGEHAND_COVER set to that folder", args[0])
		} else if err != nil {
			return err
		}
		report, page := profile.Report(), filepath.Join(args[0], "index.html")
		if err := errors.Join(report.Print(cmd.OutOrStdout()), report.WritePage(page)); err != nil {
			return err
		}
		cmd.PrintErrln("wrote", page)
		if report.Lines.Percent() < least {
			return failure.Assertion.Errorf("%d of %d lines ran, which is below --min %v", report.Lines.Hit, report.Lines.All, least)
		}
		return nil
	}
	return cmd
}
