package cli

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/release"
)

func installCommand() *cobra.Command {
	var dotnet bool
	var mirror string
	var build release.Build
	cmd := &cobra.Command{
		Use:   "install [version]",
		Short: "Download an official Godot release into the user cache.",
		Long: `Downloads Godot (` + release.Tested + ` unless a version is named), verifies its SHA-512
checksum and unpacks it in Stagehand's cache. From then on Stagehand prefers it
to an engine on PATH. GODOT_BIN still comes first.`,
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(_ *cobra.Command, args []string) (err error) {
			build, err = release.Find(append(args, release.Tested)[0], runtime.GOOS, runtime.GOARCH, dotnet)
			return err
		}),
		ValidArgsFunction: cobra.FixedCompletions([]string{release.Tested}, cobra.ShellCompDirectiveNoFileComp),
		RunE:              func(cmd *cobra.Command, _ []string) error { return installEngine(cmd, build, mirror) },
	}
	cmd.Flags().BoolVar(&dotnet, "dotnet", false, "Take the .NET build, which C# projects need.")
	cmd.Flags().StringVar(&mirror, "mirror", release.Official, "The `URL` below which each release has a folder.")
	return cmd
}

func installEngine(cmd *cobra.Command, build release.Build, mirror string) error {
	var bar *progressbar.ProgressBar
	program, err := build.Install(cmd.Context(), mirror, func(size int64) io.Writer {
		bar = downloadBar(cmd.ErrOrStderr(), "Godot "+build.Tag, size)
		return bar
	})
	verb := "Already installed:"
	if bar != nil {
		verb = "Installed"
		fmt.Fprintln(cmd.ErrOrStderr())
	}
	if err != nil {
		return err
	}
	engine, err := godotproc.FindEngine(cmd.Context(), program)
	if err != nil {
		return err
	}
	if err := release.Choose(program); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s Godot %s at %s\n", verb, engine.Version, engine.Path)
	if found, err := godotproc.FindEngine(cmd.Context(), ""); err != nil || found.Path != engine.Path {
		fmt.Fprintln(cmd.OutOrStdout(), "Stagehand will use it once STAGEHAND_GODOT_BIN, GODOT_BIN and GODOT_PATH are unset.")
	} else {
		fmt.Fprintln(cmd.OutOrStdout(), "Stagehand uses it from now on, unless GODOT_BIN names another.")
	}
	return nil
}

func downloadBar(out io.Writer, title string, size int64) *progressbar.ProgressBar {
	interval := 5 * time.Second // A log keeps every redraw.
	if file, ok := out.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			interval = 100 * time.Millisecond
		}
	}
	return progressbar.NewOptions64(size, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(title),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(interval), progressbar.OptionSetSpinnerChangeInterval(0))
}
