package stagehand

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// maxRecorded is how many addresses, and how many alerts, the agent keeps.
const maxRecorded = 10_000

// SetDate moves the game's calendar and time zone, as if the player had set the
// system clock. The ticks do not jump. It takes no frames.
func (g *Game) SetDate(now time.Time) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("SetDate(%s)", now.Format(time.DateTime)), func(o *op) {
		o.in.config.date = now
		o.date(args{"date": unixOf(now), "zone": zoneOf(now)})
	})
}

// Date returns the date and time that the game sees. It takes no frames.
func (g *Game) Date() (now time.Time) {
	g.t.Helper()
	g.do("Date()", func(o *op) { now = o.date(nil) })
	return now
}

func (o *op) date(change args) time.Time {
	return dateOf(o.must("outside.date", change), o.in.config.date)
}

// dateOf reads the result of outside.date in the time zone of like.
func dateOf(seen sight, like time.Time) time.Time {
	seconds, _ := seen.Value.(float64)
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).In(like.Location())
}

func unixOf(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

// zoneOf returns t's offset from UTC in minutes.
func zoneOf(t time.Time) int {
	_, seconds := t.Zone()
	return seconds / 60
}

// Clipboard returns what the game has copied. It never is the desktop's clipboard.
// It takes no frames.
func (g *Game) Clipboard() (text string) {
	g.t.Helper()
	g.do("Clipboard()", func(o *op) { text = o.must("outside.clipboard", nil).Value.(string) })
	return text
}

// SetClipboard gives the game something to paste. It takes no frames.
func (g *Game) SetClipboard(text string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("SetClipboard(%.200q)", text), func(o *op) { o.must("outside.clipboard", args{"text": text}) })
}

// Opened returns the addresses and files that the game has tried to open, with
// OS.shell_open or a LinkButton. None of them was opened. It takes no frames.
func (g *Game) Opened() []string {
	g.t.Helper()
	return g.recorded("Opened()", "opened")
}

// Alerts returns the texts that the game has passed to OS.alert. None was shown.
// It takes no frames.
func (g *Game) Alerts() []string {
	g.t.Helper()
	return g.recorded("Alerts()", "alerts")
}

func (g *Game) recorded(call, list string) (entries []string) {
	g.t.Helper()
	g.do(call, func(o *op) { entries = o.must("outside.recorded", args{"name": list}).Names })
	return entries
}

// ToHaveOpened asserts that [Game.Opened] includes this address.
func (e *Expectation) ToHaveOpened(address string) {
	e.subject.game.t.Helper()
	e.recorded(fmt.Sprintf("ToHaveOpened(%q)", address), "opened", address)
}

// ToHaveAlerted asserts that [Game.Alerts] includes this text.
func (e *Expectation) ToHaveAlerted(text string) {
	e.subject.game.t.Helper()
	e.recorded(fmt.Sprintf("ToHaveAlerted(%q)", text), "alerts", text)
}

func (e *Expectation) recorded(call, list, want string) {
	e.subject.game.t.Helper()
	e.assertOnGame(call, func(o *op) {
		e.ofEvents().check(o, condition{"outside.recorded", args{"name": list}, fmt.Sprintf("%q", want), func(seen sight) claim {
			found := slices.Contains(seen.Names, want)
			o.require(found || !e.negated || len(seen.Names) < maxRecorded, "only the first 10,000 are kept, so it may have been a later one")
			state := map[bool]string{true: "recorded", false: "not recorded"}[found]
			return claim{found, state, func() *Error {
				return failure(ErrAssertion, "it was %s", state).with("recorded", lastLines(strings.Join(seen.Names, "\n"), 10))
			}}
		}})
	})
}

// requireRewritten fails where the game's scripts reach the real clock and desktop.
func (o *op) requireRewritten() {
	if o.in.isAttached() || o.in.project.IsExport() {
		o.fail(failure(ErrUnsupported, "this needs a game that was launched from its project: any other uses the real date and desktop"))
	}
}
