package cli

import (
	"errors"
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/testgen"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A launchLine is the options of a launch, and the same as Go.
type launchLine struct {
	options []stagehand.Option
	code    string
}

func (l *launchLine) add(wanted bool, option stagehand.Option, name string, arguments ...string) {
	if wanted {
		l.options, l.code = append(l.options, option), l.code+fmt.Sprintf(", stagehand.%s(%s)", name, strings.Join(arguments, ", "))
	}
}

func quoteAll(texts ...string) (quoted []string) {
	for _, text := range texts {
		quoted = append(quoted, strconv.Quote(text))
	}
	return quoted
}

func exploreCommand() *cobra.Command {
	var budget time.Duration
	var seed int64
	var scene string
	var headless, quiet bool
	var avoided, actions, keys, invariants, allowed, gameArgs []string
	cmd := &cobra.Command{Use: "explore <project>", Short: "Let an automatic player look for errors, crashes and hangs, and print a Go test for what it finds.", Args: cobra.ExactArgs(1)}
	cmd.Long = cmd.Short + "\nThe test is written for the folder in which the command runs."
	flags := cmd.Flags()
	flags.DurationVar(&budget, "for", 5*time.Minute, "How much game time to play.")
	flags.Int64Var(&seed, "seed", 1, "The seed of the player and of the game.")
	flags.StringVar(&scene, "scene", "", "A scene to start on, in place of the main one.")
	flags.BoolVar(&headless, "headless", false, "Play without a renderer, which is faster.")
	flags.StringArrayVar(&avoided, "avoid", nil, "A selector for what must not be pressed. It can be repeated.")
	flags.StringArrayVar(&actions, "avoid-action", nil, "An action that must not be pressed. It can be repeated.")
	flags.StringArrayVar(&keys, "avoid-key", nil, "A key that must not be pressed. It can be repeated.")
	flags.StringArrayVar(&invariants, "invariant", nil, "An expression that must be true on every frame, such as 'Wallet.coins >= 0'. It can be repeated.")
	flags.StringArrayVar(&allowed, "allow-errors", nil, "A regular expression for errors of the game that are no fault. It can be repeated.")
	flags.StringArrayVar(&gameArgs, "arg", nil, "An argument for the game. It can be repeated.")
	flags.BoolVar(&quiet, "quiet", false, "Print no progress.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var launch launchLine
		launch.add(true, stagehand.Seed(seed), "Seed", fmt.Sprint(seed))
		launch.add(headless, stagehand.Headless(), "Headless")
		launch.add(scene != "", stagehand.Scene(scene), "Scene", quoteAll(scene)...)
		launch.add(allowed != nil, stagehand.AllowErrors(allowed...), "AllowErrors", quoteAll(allowed...)...)
		launch.add(gameArgs != nil, stagehand.Args(gameArgs...), "Args", quoteAll(gameArgs...)...)
		options := []stagehand.ExploreOption{stagehand.ExploreFor(budget), stagehand.Avoid(avoided...), stagehand.AvoidActions(actions...), stagehand.AvoidKeys(keys...)}
		for _, expression := range invariants {
			options = append(options, stagehand.Invariant("", expression))
		}
		game, err := stagehand.Start(cmd.Context(), args[0], launch.options...)
		if err != nil {
			return err
		}
		if !quiet {
			options = append(options, stagehand.OnProgress(showExploration(cmd)))
		}
		var report stagehand.Exploration
		err = game.Try(cmd.Context(), func(g *stagehand.Game) { report = g.Explore(options...) })
		if !quiet {
			cmd.PrintErrln()
		}
		if err := errors.Join(printFinding(cmd, err, strconv.Quote(args[0])+launch.code), game.Close()); err != nil {
			return err
		}
		cmd.PrintErrln("found nothing in", report)
		return nil
	}
	return cmd
}

func showExploration(cmd *cobra.Command) func(stagehand.Exploration) {
	const whole = 1000
	bar := progressbar.NewOptions(whole, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetWidth(20),
		progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(time.Second))
	return func(e stagehand.Exploration) {
		if e.Shrinking {
			cmd.PrintErr("\nfound a fault; shrinking its steps")
			return
		}
		bar.Describe(fmt.Sprintf("%d steps, %d of %d lines", e.Steps, e.Lines, e.AllLines))
		_ = bar.Set(int(e.Done * whole)) // Progress that cannot be shown is no reason to stop.
	}
}

// printFinding prints the test for a fault that Explore has found, and returns the rest of its failure.
func printFinding(cmd *cobra.Command, err error, launch string) error {
	failed, ok := errors.AsType[*stagehand.Error](err)
	if !ok {
		return err
	}
	at := slices.IndexFunc(failed.Details, func(d stagehand.Detail) bool { return d.Label == "steps" })
	if at < 0 {
		return err
	}
	steps, imports := failed.Details[at].Text, ""
	if testgen.UsesTime(steps) {
		imports = `"time"`
	}
	here := testgen.Test{Dir: "."} // The project's path starts here too.
	test, err := format.Source(fmt.Appendf(nil, exploredTest, here.Package(), imports, launch, steps))
	if err == nil {
		_, err = cmd.OutOrStdout().Write(test)
	}
	failed.Details = slices.DeleteFunc(failed.Details, func(d stagehand.Detail) bool {
		return d.Label == "steps" || d.Label == "last steps" || d.Label == "seed"
	})
	return errors.Join(failure.Assertion.Errorf("%s", failed), err)
}

const exploredTest = `package %s

import (
"testing"
%s

"github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestExplored(t *testing.T) {
game := stagehand.Launch(t, %s)
%s
}
`
