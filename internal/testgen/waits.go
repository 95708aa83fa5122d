package testgen

import (
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// longWait is the most frames that a wait is given the usual timeout for.
const longWait = 10 * gametime.FrameRate

// approach waits for what appeared before the person went on and, if the time
// matters, lets the rest of it pass until a frame of the recording.
func (d *draft) approach(now *stagehand.Suggestions, frame int, isTimed bool, target *stagehand.Suggestion) {
	appeared, changed := d.news(now)
	if !isTimed {
		appeared = append(appeared, changed...)
	}
	// An action waits for its own target.
	waitsItself := frame-d.reached <= longWait && slices.ContainsFunc(appeared, func(s stagehand.Suggestion) bool { return same(&s, target) })
	if len(appeared) > 0 && !waitsItself {
		d.await(appeared[0], frame)
	}
	if d.earlier = now; isTimed || d.keepsTime {
		if left := frame + d.offset - d.game.Frame(); left > 0 {
			d.add(game("Advance", gametime.Rounded(left)).step())
		}
	}
}

// news returns the texts that have come up since the last gesture began, and
// those that have changed. The ones that took their time come first.
func (d *draft) news(now *stagehand.Suggestions) (appeared, changed []stagehand.Suggestion) {
	for _, isLate := range []bool{true, false} {
		for _, s := range now.Texts {
			was := textOf(d.earlier, s.Path)
			if isField(&s) || strings.Contains(s.Selector, "@") || was == *s.Text || isLate == (textOf(d.later, s.Path) == *s.Text) {
				continue
			}
			if was == "" {
				appeared = append(appeared, s)
			} else {
				changed = append(changed, s)
			}
		}
	}
	return appeared, changed
}

func textOf(view *stagehand.Suggestions, path string) string {
	if i := slices.IndexFunc(view.Texts, func(s stagehand.Suggestion) bool { return s.Path == path }); i >= 0 {
		return *view.Texts[i].Text
	}
	return ""
}

func (d *draft) await(s stagehand.Suggestion, byFrame int) {
	expect := d.patient(find(s.Selector).then("Expect"), byFrame-d.reached)
	if textOf(d.earlier, s.Path) == "" || isByText(s) {
		d.add(expect.then("ToBeVisible").step())
	}
	if !isByText(s) {
		d.add(expect.then("ToHaveText", *s.Text).step())
	}
}

func (d *draft) patient(expect chain, frames int) chain {
	if frames <= longWait {
		return expect
	}
	return expect.then("Within", gametime.Rounded(frames+longWait).Round(5*time.Second))
}
