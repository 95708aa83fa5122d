package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/testgen"
)

// testFlags are those of the commands that write a test.
type testFlags struct{ dir, library string }

func (f *testFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dir, "dir", "", "The folder of the Go tests. The default is <project>/"+testgen.DefaultDir+".")
	cmd.Flags().StringVar(&f.library, "library", "", "A checkout of Stagehand for a new go.mod to use, in place of a release.")
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
}

func (f *testFlags) test(cmd *cobra.Command, project string) (*testgen.Test, error) {
	if filepath.Base(project) == "project.godot" {
		project = filepath.Dir(project)
	}
	if _, err := godotproc.OpenProject(project); err != nil {
		return nil, failure.Usage.Errorf("%w", err)
	}
	if _, err := os.Stat(filepath.Join(f.library, "stagehand", "launch.go")); f.library != "" && err != nil {
		return nil, failure.Usage.Errorf("--library: %s is not a checkout of Stagehand", f.library)
	}
	t := &testgen.Test{Project: project, Dir: filepath.Join(project, testgen.DefaultDir)}
	if f.dir != "" {
		t.Dir = f.dir
	}
	t.Say = func(format string, args ...any) { fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...) }
	return t, nil
}

func initCommand() *cobra.Command {
	var flags testFlags
	cmd := &cobra.Command{
		Use:   "init <project>",
		Short: "Write a go.mod and a first passing test for a project.",
		Long: `Starts the game, and writes a Go test of its first screen with all that "go test"
needs. It replaces nothing, so it can be run again.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := flags.test(cmd, args[0])
			if err != nil {
				return err
			}
			t.Name = "Start"
			if err := t.Check(false); errors.Is(err, testgen.ErrExists) {
				t.Say("%v, and stays as it is.", err)
			} else {
				t.Say("Starting the game, to see its first screen.")
				if err := t.First(cmd.Context()); err != nil {
					return err
				}
				t.Say("Wrote %s.", t.File())
			}
			if err := t.MakeModule(cmd.Context(), flags.library); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "To run the tests, go to %s and run: go test\nTo write another by playing, run: godot-stagehand record <project>\n", t.Dir)
			return nil
		},
	}
	flags.addTo(cmd)
	return cmd
}
