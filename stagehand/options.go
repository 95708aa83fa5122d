package stagehand

import (
	"errors"
	"fmt"
	"image"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// An Option changes how a game is launched.
type Option func(*config)

type config struct {
	display     godotproc.Display
	realTime    bool
	drawAll     bool
	touchscreen bool
	// show and pause are for a person who watches.
	show, pause bool
	trace, clip bool
	timeout     time.Duration
	hangTimeout time.Duration
	seed        int64
	date        time.Time
	scene       string
	size        image.Point
	locale      string
	args, env   []string
	userData    string
	shared      bool
	engine      string
	port        int
	allowed     []*regexp.Regexp
	// counts gives the scripts counters, as coverDir does, which also gets their sums.
	counts   bool
	coverDir string
	// held makes the agent wait for a first message before any of the game runs.
	held bool
	// editor starts the project's editor in place of its game.
	editor bool
	// readOutput makes any engine report errors as one before 4.5 does.
	readOutput bool
	invalid    error
}

// maxWindowSide is the largest texture side that every renderer supports.
const maxWindowSide = 8192

func configure(t test, options []Option) (config, error) {
	c := config{timeout: 15 * time.Second, hangTimeout: 15 * time.Second, date: time.Date(2025, time.June, 15, 12, 0, 0, 0, time.UTC)}
	c.coverDir = coverDir()
	c.seed, c.invalid = defaultSeed(t)
	for _, option := range options {
		option(&c)
	}
	c.require(!c.shared || c.userData == "", "UserData would write over the player's files, which ShareUserData hands to the game")
	if _, inTest := t.(testing.TB); inTest {
		c.applyFlags()
	}
	return c, c.invalid
}

func (c *config) require(ok bool, format string, args ...any) {
	if !ok {
		c.invalid = errors.Join(c.invalid, fmt.Errorf(format, args...))
	}
}

// Headless runs the game without a renderer. It starts and plays faster and
// needs no Xvfb, but it cannot take screenshots.
func Headless() Option { return func(c *config) { c.display = godotproc.Headless } }

// Show plays the game in a window on the desktop, at real speed, for a person to watch.
func Show() Option { return func(c *config) { c.show, c.display = true, godotproc.Desktop } }

// RealTime lets the game run on the wall clock, between calls too. Durations
// are then wall time, and a test does not repeat exactly.
func RealTime() Option { return func(c *config) { c.realTime = true } }

// DrawEveryFrame draws each frame in full, where by default only screenshots
// are. It is much slower. Use it for effects that build up over many frames.
func DrawEveryFrame() Option { return func(c *config) { c.drawAll = true } }

// Touchscreen makes the game believe that it has a touchscreen, by turning on
// Godot's emulation of touch from the mouse. Touch input works without it, but
// a TouchScreenButton that is set to "TouchScreen Only" does not.
func Touchscreen() Option { return func(c *config) { c.touchscreen = true } }

// KeepTrace writes the test's trace.html even if it passes. Outside a test, it
// records what [Instance.CloseToTrace] writes.
func KeepTrace() Option { return func(c *config) { c.trace = true } }

// KeepClip also writes clip.gif, an animation of the whole test.
func KeepClip() Option { return func(c *config) { c.trace, c.clip = true, true } }

// Timeout sets how much game time a wait may take. The default is 15 s.
func Timeout(d time.Duration) Option {
	return func(c *config) {
		c.require(d >= 0, "Timeout(%v) is negative", d)
		c.timeout = d
	}
}

// HangTimeout sets how much wall time one frame or call may take before the
// game counts as stuck. The default is 15 s. Time that the engine spends
// drawing or loading does not count.
func HangTimeout(d time.Duration) Option {
	return func(c *config) {
		c.require(d > 0, "HangTimeout(%v) must be positive", d)
		c.hangTimeout = d
	}
}

// Seed seeds the game's random numbers. The default is 1, or what the flag
// -stagehand.seed or the variable STAGEHAND_SEED says: a number, or "fresh".
func Seed(seed int64) Option { return func(c *config) { c.seed = seed } }

// Date sets the date, the time and the time zone at which the game starts. They
// move on with game time. The default is noon UTC on 15 June 2025.
func Date(start time.Time) Option { return func(c *config) { c.date = start } }

// Scene starts the game on this scene, such as "res://levels/boss.tscn", in
// place of its main scene.
func Scene(path string) Option { return func(c *config) { c.scene = path } }

// Size sets the size of the window in pixels. The default is the project's.
func Size(w, h int) Option {
	return func(c *config) {
		c.require(min(w, h) >= 64 && max(w, h) <= maxWindowSide, "Size(%d, %d) must be from 64 to %d each way", w, h, maxWindowSide)
		c.size = image.Pt(w, h)
	}
}

var localeName = regexp.MustCompile(`^[A-Za-z]{2,3}([_-]\w+)*$`)

// Locale sets the player's language, such as "de" or "pt_BR". The default is
// "en" on every machine.
func Locale(locale string) Option {
	return func(c *config) {
		c.require(localeName.MatchString(locale), "Locale(%q) is not a locale such as de or pt_BR", locale)
		c.locale = locale
	}
}

// Args passes arguments that the game reads with OS.get_cmdline_user_args. If
// one of them is "--", those before it go to the engine itself.
func Args(args ...string) Option { return func(c *config) { c.args = append(c.args, args...) } }

// Env sets environment variables for the game, each as "NAME=value".
func Env(variables ...string) Option {
	return func(c *config) {
		for _, variable := range variables {
			c.require(strings.Index(variable, "=") > 0, "Env(%q) must have the form NAME=value", variable)
		}
		c.env = append(c.env, variables...)
	}
}

// UserData starts the game with a copy of dir as its user:// folder.
func UserData(dir string) Option { return func(c *config) { c.userData = projectfs.Trackable(dir) } }

// ShareUserData lets the game read and write the player's real user://, where by
// default it gets a private one.
func ShareUserData() Option { return func(c *config) { c.shared = true } }

// Engine names the Godot program, in place of GODOT_BIN and PATH.
func Engine(path string) Option { return func(c *config) { c.engine = path } }

// Link sets the loopback port over which the game is reached. The default is a free one.
func Link(port int) Option { return func(c *config) { c.port = port } }

// AllowErrors keeps the game's errors from failing the test if they match one
// of these regular expressions. They are matched against "res://file.gd:12: the
// message" and against the message alone. With none, every error is allowed.
func AllowErrors(regexps ...string) Option {
	if len(regexps) == 0 {
		regexps = []string{""}
	}
	return func(c *config) {
		for _, expression := range regexps {
			compiled, err := regexp.Compile(expression)
			c.require(err == nil, "AllowErrors(%q): %v", expression, err)
			c.allowed = append(c.allowed, compiled)
		}
	}
}
