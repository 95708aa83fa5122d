package testgen

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// FromRecording writes the test for the play at [Test.Recording], in the most
// readable style that arrives where the person did, or with exact as a replay.
// ignore adds patterns for state that does not repeat.
func (t *Test) FromRecording(ctx context.Context, exact bool, ignore []string) error {
	file, err := recording.Load(t.Recording())
	if err != nil {
		return err
	}
	if err := Usable(file); err != nil {
		return err
	}
	if len(ignore) > 0 {
		file.Ignore, file.NoState = append(file.Ignore, ignore...), "it has new patterns to ignore"
		if err := file.Save(t.Recording()); err != nil {
			return err
		}
	}
	t.options = nil
	t.launchAs(file.Launch)
	s := &study{file: file}
	if err := t.study(ctx, s); err != nil {
		return err
	}
	for _, style := range styles {
		if exact && !style.isReplay {
			continue
		}
		t.Say("Trying %s.", style.name)
		if err = t.try(ctx, &draft{study: s, style: style, test: t}); err == nil || ctx.Err() != nil {
			return err
		}
		if !style.isReplay {
			t.Say("They do not repeat your play: %s.", reasonOf(err))
		}
	}
	return fmt.Errorf("the game does not go the same way twice, so no test was written: %s\nIf that value does not matter, leave it out with --ignore 'path:property'", reasonOf(err))
}

// Usable says why no test can be written from a recording.
func Usable(file *recording.File) error {
	switch {
	case !file.Lockstep:
		return errors.New("the recording was not made in lockstep, so it cannot be played to the frame")
	case file.StartFrame != 1:
		return fmt.Errorf("the recording began on frame %d, and not with the game", file.StartFrame)
	case file.Frames == 0:
		return errors.New("the recording has no frames")
	}
	return nil
}

func reasonOf(err error) string {
	if failed := (*stagehand.Error)(nil); errors.As(err, &failed) {
		name, _, _ := strings.Cut(failed.Op, "(\"/") // A path here is a temporary one.
		return name + ": " + failed.Reason
	}
	return err.Error()
}

func (t *Test) launchAs(l recording.Launch) {
	if l.Touchscreen || !strings.HasPrefix(l.Date, "2025-06-15T12:00:00Z") {
		t.with(stagehand.AsRecorded(t.Recording()), "AsRecorded", t.recordingPath())
	} else {
		t.with(stagehand.Seed(l.Seed), "Seed", l.Seed)
		if l.Scene != "" {
			t.with(stagehand.Scene(l.Scene), "Scene", l.Scene)
		}
		if l.Size != [2]int{} {
			t.with(stagehand.Size(l.Size[0], l.Size[1]), "Size", l.Size[0], l.Size[1])
		}
		if l.Locale != "" {
			t.with(stagehand.Locale(l.Locale), "Locale", l.Locale)
		}
	}
	if len(t.Args) > 0 {
		t.with(stagehand.Args(t.Args...), "Args", anys(t.Args)...)
	}
}

var exitCode = regexp.MustCompile(`exit code (\d+)`)

func (t *Test) study(ctx context.Context, s *study) error {
	t.Say("Playing it again, to see what you saw.")
	hadState := s.file.NoState == ""
	err := t.play(ctx, func(g *stagehand.Game) { s.take(g, t.Recording()) }, stagehand.AllowErrors())
	// A game that quit on the last frame is gone once the replay is through.
	if failed := (*stagehand.Error)(nil); errors.As(err, &failed) && failed.Kind == stagehand.ErrQuit && s.isComplete {
		if code := exitCode.FindStringSubmatch(failed.Reason); code != nil {
			number, _ := strconv.Atoi(code[1]) // They are digits.
			s.exitCode, err = &number, nil
		}
	}
	if err != nil {
		return err
	}
	if s.changed != "" && hadState {
		t.Say("The test follows this second run, which is not quite what you saw: %s.", s.changed)
	}
	t.allow(s.errors)
	return nil
}

var ownFile = regexp.MustCompile(`^(part-\d+\.json|(picture-\d+|end)\.png)$`)

// try writes a draft, plays its steps once more in a new game, and keeps it if they pass.
func (t *Test) try(ctx context.Context, d *draft) (err error) {
	if d.dir, err = os.MkdirTemp("", "stagehand-draft-"); err != nil {
		return err
	}
	defer os.RemoveAll(d.dir)
	if err := files.Copy(filepath.Join(d.dir, t.recordingPath()), t.Recording()); err != nil {
		return err
	}
	if err := t.play(ctx, d.write); err != nil {
		return err
	}
	d.isFinal = true
	if err := t.play(ctx, func(g *stagehand.Game) { runAll(g, d.steps) }); err != nil {
		return err
	}
	for _, dir := range []string{t.goldenDir(), t.partsDir()} {
		old, _ := os.ReadDir(filepath.Join(t.Dir, dir)) // Only a test that is replaced has any.
		for _, file := range old {
			if ownFile.MatchString(file.Name()) {
				os.Remove(filepath.Join(t.Dir, dir, file.Name()))
			}
		}
		made, _ := os.ReadDir(filepath.Join(d.dir, dir)) // There may be none.
		for _, file := range made {
			if err := files.Copy(filepath.Join(t.Dir, dir, file.Name()), filepath.Join(d.dir, dir, file.Name())); err != nil {
				return err
			}
		}
		if dir == t.goldenDir() && len(made) > 0 {
			if err := files.Ensure(filepath.Join(t.Dir, filepath.Dir(dir), ".gdignore"), nil); err != nil {
				return err
			}
		}
	}
	return t.write("was written by godot-stagehand record, as "+strings.ReplaceAll(d.name, "your", "the player's")+".", d.steps)
}
