package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/internal/testgen"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type recordFlags struct {
	testFlags
	name, from, scene, size, locale string
	seed                            int64
	ignore                          []string
	exact, force                    bool
}

func recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record <project> [-- <the game's arguments>]",
		Short: "Play a game yourself, and get a Go test that does the same.",
		Long: `Opens the game for you to play, without sound and with empty saves. In its window:

  F8   checks the node under the pointer
  F9   checks the whole picture, against a golden
  F10  finishes, as closing the window does

The test is played before it is written. Where readable steps do not arrive at
what you saw, it replays your input exactly.`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := f.test(cmd, args[0])
			if err != nil {
				return err
			}
			t.Args = args[1:]
			if err := f.run(cmd.Context(), t); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\nTo run it, go to %s and run: go test -run 'Test%s$'\n", t.File(), t.Dir, t.Name)
			return nil
		},
	}
	f.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "The test's name, such as FirstRound. The default is Play, then Play2 and so on.")
	flags.BoolVar(&f.force, "force", false, "Replace the test of that name, and its recording.")
	flags.BoolVar(&f.exact, "exact", false, "Write a test that replays the input and compares the game's state on every frame.")
	flags.StringVar(&f.from, "from", "", "Write the test from this recording, without playing.")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "Leave out the state that matches this path:property, where * is any text.")
	flags.Int64Var(&f.seed, "seed", 1, "The seed of the game's random numbers.")
	flags.StringVar(&f.scene, "scene", "", "Start on this scene.")
	flags.StringVar(&f.size, "size", "", "The size of the window, such as 1280x720.")
	flags.StringVar(&f.locale, "locale", "", "The player's language. The default is en.")
	for _, name := range []string{"seed", "scene", "size", "locale"} {
		cmd.MarkFlagsMutuallyExclusive("from", name)
	}
	return cmd
}

func (f *recordFlags) run(ctx context.Context, t *testgen.Test) error {
	if err := f.check(t); err != nil {
		return failure.Usage.Errorf("%w", err)
	}
	obtain := f.play
	if f.from != "" {
		obtain = f.copy
	}
	err := obtain(ctx, t)
	if err == nil {
		err = t.FromRecording(ctx, f.exact, f.ignore)
	}
	if err != nil {
		if _, missing := os.Stat(t.Recording()); missing == nil {
			t.Say("The play is kept in %s. To write the test from it, run record again with --from and that file.", t.Recording())
		}
		return err
	}
	return t.MakeModule(ctx, f.library)
}

// check settles the test's name, before a person has put any time into it.
func (f *recordFlags) check(t *testgen.Test) error {
	for _, pattern := range f.ignore {
		if !strings.Contains(pattern, ":") {
			return fmt.Errorf("--ignore %q must have the form path:property", pattern)
		}
	}
	if f.name == "" {
		t.Name = "Play"
		for n := 2; errors.Is(t.Check(false), testgen.ErrExists); n++ {
			t.Name = fmt.Sprint("Play", n)
		}
		return nil
	}
	t.Name = regexp.MustCompile(`^Test([A-Z])`).ReplaceAllString(f.name, "$1")
	t.Name = regexp.MustCompile(`^[a-z]`).ReplaceAllStringFunc(t.Name, strings.ToUpper)
	err := t.Check(f.force)
	if errors.Is(err, testgen.ErrExists) && !f.force {
		return fmt.Errorf("%w; choose another --name, or replace it with --force", err)
	}
	return err
}

func (f *recordFlags) copy(_ context.Context, t *testgen.Test) error {
	file, err := recording.Load(f.from)
	if err == nil {
		err = testgen.Usable(file)
	}
	if err != nil {
		return failure.Usage.Errorf("--from %s: %w", f.from, err)
	}
	return errors.Join(t.MakeDir(), file.Save(t.Recording()))
}

func (f *recordFlags) play(ctx context.Context, t *testgen.Test) error {
	if !launcher.HasDesktop() {
		return failure.Usage.Errorf("record needs a desktop to play on, and neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	// An error in a script must not end the person's play.
	opts := []stagehand.Option{stagehand.Playable(), stagehand.AllowErrors(), stagehand.Seed(f.seed), stagehand.Scene(f.scene), stagehand.Args(t.Args...)}
	if f.locale != "" {
		opts = append(opts, stagehand.Locale(f.locale))
	}
	if f.size != "" {
		var w, h int
		if _, err := fmt.Sscanf(f.size+"\n", "%dx%d\n", &w, &h); err != nil {
			return failure.Usage.Errorf("--size %q is not a size such as 1280x720", f.size)
		}
		opts = append(opts, stagehand.Size(w, h))
	}
	game, err := stagehand.Start(ctx, t.Project, opts...)
	if err != nil {
		return err
	}
	defer game.Close()
	if err := t.MakeDir(); err != nil {
		return err
	}
	t.Say("Recording. F8 checks the node under the pointer, F9 the whole picture, and F10 finishes.")
	return game.Try(ctx, func(g *stagehand.Game) {
		made := g.RecordPlay(t.Recording(), stagehand.IgnoreState(f.ignore...))
		t.Say("Recorded %v of play to %s.", made.Duration.Round(100*time.Millisecond), t.Recording())
		f.ignore = nil // The recording has them now.
	})
}
