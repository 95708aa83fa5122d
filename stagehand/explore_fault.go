package stagehand

import (
	"context"
	"errors"
	"fmt"
	"go/format"
	"go/token"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/explore"
)

// A fault is a failure that an exploration has found, and the invariant that it breaks, if any.
type fault struct {
	failed    *Error
	invariant *invariant
	check     func(*Game) error
}

func (f *fault) Error() string { return f.failed.Error() }
func (f *fault) Unwrap() error { return f.failed }

var (
	scriptLine = regexp.MustCompile(`res://.*?:\d+`)
	digits     = regexp.MustCompile(`\d+`)
)

// faultKey returns the kind and the place of an error, a crash or a hang.
func faultKey(failed *Error) string {
	place := scriptLine.FindString(failed.Reason)
	for _, d := range failed.Details {
		if d.Label == "backtrace" {
			place = scriptLine.FindString(d.Text)
			if failed.Kind == ErrHang { // A loop is stopped on any of its lines, or in what it calls.
				place = digits.ReplaceAllString(d.Text[strings.LastIndex(d.Text, "\n")+1:], "")
			}
		}
	}
	if place == "" {
		place = digits.ReplaceAllString(failed.Reason, "")
	}
	return string(failed.Kind) + " " + place
}

// isRefusal reports whether a step merely did not land.
func isRefusal(failed *Error) bool {
	return slices.Contains([]Kind{ErrNotFound, ErrAmbiguous, ErrNotActionable, ErrUnknown, ErrInvalid, ErrUnsupported}, failed.Kind)
}

// own returns another operation's failure without the evidence that each operation adds.
func (e *Error) own() *Error {
	plain := *e
	plain.Details = slices.DeleteFunc(slices.Clone(e.Details), func(d Detail) bool { return d.Label == "seed" || d.Label == "last steps" })
	return &plain
}

// repeatIn plays a finding in the test's own game, as its Go would, and words the failure.
func (x *explorer) repeatIn(g *Game, found *explore.Finding) *Error {
	fault := found.Err.(*fault)
	defer func(own time.Duration) { g.in.config.hangTimeout = own }(g.in.config.hangTimeout)
	steps := func(g *Game) {
		for i, step := range found.Steps {
			if fault.failed.Kind == ErrHang && i == len(found.Steps)-1 { // A copy has waited for the whole HangTimeout.
				g.in.config.hangTimeout = min(hastyHang, g.in.config.hangTimeout)
			}
			if !step.Refused {
				g.play(step.Step)
			} else if err := g.Try(context.Background(), func(g *Game) { g.play(step.Step) }); err != nil && !isRefusal(err.(*Error)) {
				g.report(err.(*Error))
			}
		}
	}
	err := g.Try(context.Background(), func(g *Game) {
		if fault.invariant != nil {
			fault.invariant.subject(g).Expect().ToKeep(fault.invariant.expression, func() { steps(g) })
		} else if steps(g); fault.check != nil {
			g.check(fault.check)
		}
	})
	failed := fault.failed.own()
	if again, _ := err.(*Error); again == nil || again.Kind != fault.failed.Kind || fault.invariant == nil && fault.check == nil && faultKey(again) != found.Key && !errors.Is(again, errUnreported) {
		failed.hint("these steps failed in a copy of the game, but not in the same way in this one: the game may not repeat exactly")
	} else if fault.failed.Kind != ErrHang {
		failed = again.own()
	}
	failed.Details = slices.Insert(failed.Details, 0, Detail{"steps", fault.test(found.Steps)}, Detail{"explored", x.report.String()})
	return failed
}

// test returns the statements that end in the fault.
func (f *fault) test(steps []explore.Played) string {
	var code strings.Builder
	for _, step := range steps {
		if step.Refused {
			fmt.Fprintf(&code, "_ = game.Try(t.Context(), func(game *stagehand.Game) { %s }) // It does not land.\n", step.Go())
		} else {
			code.WriteString(step.Go() + "\n")
		}
	}
	text := code.String()
	if f.invariant != nil {
		subject := "game"
		if f.invariant.selector != "" {
			subject = fmt.Sprintf("game.Find(%q)", f.invariant.selector)
		}
		text = fmt.Sprintf("%s.Expect().ToKeep(%q, func() {\n%s})", subject, f.invariant.expression, text)
	} else if f.check != nil {
		name := runtime.FuncForPC(reflect.ValueOf(f.check).Pointer()).Name()
		if _, name, _ = strings.Cut(name[strings.LastIndex(name, "/")+1:], "."); token.IsIdentifier(name) {
			text += fmt.Sprintf("if err := %s(game); err != nil {\nt.Fatal(err)\n}", name)
		} else {
			text += "// The function that was given to InvariantFunc fails here."
		}
	} else if text == "" {
		text = "// It needs no steps."
	}
	formatted, _ := format.Source([]byte(text)) // Every text in it is quoted.
	return strings.TrimSpace(string(formatted))
}
