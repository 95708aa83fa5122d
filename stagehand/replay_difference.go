package stagehand

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/selector"
)

// A replayResult is what the agent's replay.end gives. Its frames count from the start of the replay.
type replayResult struct {
	// DiffersOn is the first frame that differs, or -1. The Differences are those
	// of ShownOn, which is later if only a digest differed at first.
	DiffersOn, ShownOn int
	Differences        []stateDifference
	// Suspects were changing on DiffersOn without being noted.
	Suspects []stateDifference
	Notes    recording.Notes
	Digests  []int32
}

// A stateDifference is a property that is not as it was recorded. A value is nil if there is none.
type stateDifference struct {
	// Node is as the recording names it, and Path is where it is in this run.
	Node, Path, Property string
	Got, Want            *string
}

func (d stateDifference) String() string {
	got, want := shownState(d.Got), shownState(d.Want)
	switch {
	case d.Property != recording.Is && d.Want == nil:
		return fmt.Sprintf("%s: %s is %s, and was recorded unset or at its default", d.Node, d.Property, got)
	case d.Property != recording.Is:
		return fmt.Sprintf("%s: %s is %s, and was recorded as %s", d.Node, d.Property, got, want)
	case d.Got != nil && *d.Got == recording.Gone:
		return d.Node + " has left the tree, which it did not do in the recording"
	case d.Want != nil && *d.Want == recording.Gone:
		return d.Node + " is still there, and left the tree in the recording"
	case d.Want == nil:
		return fmt.Sprintf("%s (%s) is new, and is not in the recording", d.Node, *d.Got)
	case d.Got == nil:
		return fmt.Sprintf("%s (%s) is missing", d.Node, *d.Want)
	}
	return fmt.Sprintf("%s is a %s, and was recorded as a %s", d.Node, *d.Got, *d.Want)
}

var notText = regexp.MustCompile(`^(true|false|null|-?[\d.]+(e.\d+)?|[A-Z]\w+\(.*\)|[\[{].*)$`)

func shownState(value *string) string {
	if value == nil {
		return "missing"
	}
	if notText.MatchString(*value) {
		return *value
	}
	return strconv.Quote(*value)
}

// sort puts first what is likeliest to be the cause: what was changing when a
// digest first differed, and otherwise the tree's own order.
func (r *replayResult) sort() {
	suspected := map[[2]string]int{}
	for _, s := range r.Suspects {
		suspected[[2]string{s.Node, s.Property}] = 1
	}
	rank := func(d stateDifference) int { return suspected[[2]string{d.Node, d.Property}] }
	slices.SortStableFunc(r.Differences, func(a, b stateDifference) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a.Node, b.Node))
	})
}

func (r *replayResult) summary() string {
	r.sort()
	at := fmt.Sprintf("the game differs from the recording at frame %d", r.DiffersOn)
	if r.DiffersOn == 0 {
		at = "the game differs from the recording at its start"
	}
	switch {
	case len(r.Differences) == 0 && len(r.Suspects) == 1:
		s := r.Suspects[0]
		return fmt.Sprintf("%s: %s: %s is %s, and is as recorded again by frame %d", at, s.Node, s.Property, shownState(s.Got), r.ShownOn)
	case len(r.Differences) == 0:
		return fmt.Sprintf("%s, in a value that was changing then, and is as recorded again by frame %d", at, r.ShownOn)
	case r.ShownOn > r.DiffersOn:
		return fmt.Sprintf("%s; by frame %d, %v", at, r.ShownOn, r.Differences[0])
	}
	return fmt.Sprintf("%s: %v", at, r.Differences[0])
}

func (p *playback) explain(o *op, r replayResult) *Error {
	const listed = 8
	failed := failure(ErrAssertion, "%s", r.summary()).hint("if the change is intended, run go test -update")
	var lines []string
	if len(r.Differences) == 0 {
		for _, s := range r.Suspects[:min(listed, len(r.Suspects))] {
			lines = append(lines, fmt.Sprintf("%s: %s was %s", s.Node, s.Property, shownState(s.Got)))
		}
		failed.with("changing", strings.Join(lines, "\n"))
	} else {
		for _, d := range r.Differences[1:min(listed, len(r.Differences))] {
			lines = append(lines, d.String())
		}
		if more := len(r.Differences) - listed; more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more))
		}
		failed.with("also", strings.Join(lines, "\n"))
		if path := r.Differences[0].Path; path != "" {
			o.locator = o.game.Find(literal(selector.Path, path).String())
		}
	}
	failed.with("frame", fmt.Sprintf("%d of the recording's %d, which is the game's frame %d", r.DiffersOn, p.file.Frames, int(p.now.StartFrame)+r.DiffersOn))
	return failed.with("last input", p.inputBefore(r.DiffersOn)).with("unlike", p.unlike())
}

// inputBefore words the latest press or release that a frame had seen.
func (p *playback) inputBefore(frame int) string {
	for _, e := range slices.Backward(p.events) {
		if int(e.Frame) <= frame && e.Pressed != nil {
			what := cmp.Or(e.Key, e.Action, fmt.Sprint(max(e.ButtonIndex, e.Index)))
			return fmt.Sprintf("%s %s %s, at frame %d", e.Type, what, map[bool]string{true: "down", false: "up"}[e.IsPress()], e.Frame)
		}
	}
	return ""
}

// unlike lists how this run was set up otherwise than the recorded one.
func (p *playback) unlike() string {
	var out strings.Builder
	then, now := p.file.Header, p.now
	for _, row := range [][3]any{
		{"start frame", then.StartFrame, now.StartFrame}, {"engine", then.EngineVersion, now.EngineVersion}, {"platform", then.Platform, now.Platform},
		{"Scene", then.Launch.Scene, now.Launch.Scene}, {"Size", then.Launch.Size, now.Launch.Size}, {"Date", then.Launch.Date, now.Launch.Date},
		{"Locale", then.Launch.Locale, now.Launch.Locale}, {"Touchscreen", then.Launch.Touchscreen, now.Launch.Touchscreen},
	} {
		if row[1] != row[2] {
			fmt.Fprintf(&out, "%s is %q, and was recorded as %q\n", row[0], fmt.Sprint(row[2]), fmt.Sprint(row[1]))
		}
	}
	return out.String()
}
