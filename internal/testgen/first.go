package testgen

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// First writes a test that the game starts, shows its first screen and runs without an error.
func (t *Test) First(ctx context.Context) error {
	const mostTexts, length = 3, 3 * time.Second
	var steps []step
	explained := func(comment string, c chain) {
		s := c.step()
		if comment != "" {
			s.code = "\n// " + comment + "\n" + s.code
		}
		steps = append(steps, s)
	}
	var raised []stagehand.LogEntry
	look := func(g *stagehand.Game) {
		if scene := g.Readiness().Scene; scene != "" {
			explained("", game("Expect").then("ToHaveScene", scene))
		}
		comment := "Find names a node, and Expect waits until it is so. Click(), Fill(\"text\") and Hold act as a player does."
		for _, s := range g.Suggest(0, 0).Texts {
			if len(steps) <= mostTexts && !strings.Contains(s.Selector, "@") {
				explained(comment, find(s.Selector).expect("ToBeVisible"))
				comment = ""
			}
		}
		// A game may quit by itself, as a splash screen or a benchmark does.
		if err := g.Try(ctx, game("Advance", length).step().run); err == nil {
			explained("This is game time, which passes at once. An error in a script would fail the test.", game("Advance", length))
		} else if !errors.Is(err, stagehand.ErrQuit) {
			must(err)
		}
		raised = g.Errors()
	}
	err := t.play(ctx, look, stagehand.AllowErrors())
	if errors.Is(err, stagehand.ErrLaunch) && strings.Contains(err.Error(), "found no Xvfb") {
		t.Say("The test runs without drawing, as Xvfb is not installed. Screenshots need it.")
		t.with(stagehand.Headless(), "Headless")
		err = t.play(ctx, look, stagehand.AllowErrors())
	}
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		return errors.New("the game has no scene and quits at once, so there is nothing to test")
	}
	t.allow(raised)
	if err := errors.Join(t.play(ctx, func(g *stagehand.Game) { runAll(g, steps) }), t.MakeDir()); err != nil {
		return err
	}
	return t.write("starts the game and looks at its first screen. Run it with \"go test\" in this folder.\n"+
		"// Every function here whose name starts with Test is a test, and gets a game of its own.", steps)
}
