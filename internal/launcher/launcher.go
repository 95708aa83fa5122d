// Package launcher starts a game, or attaches to one, with the settings that
// tools, commands and scenarios share.
package launcher

import (
	"cmp"
	"context"
	"math"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

const (
	// Patience is the game time for which an action waits until it can land.
	Patience = 3 * time.Second
	// DefaultPort is where a game listens unless it is told otherwise.
	DefaultPort = 26700
)

// Settings are the arguments that godot_launch and a scenario's target share.
type Settings struct {
	Engine        string             `json:"godot_bin" doc:"The Godot program. The default is STAGEHAND_GODOT_BIN, GODOT_BIN, GODOT_PATH or godot on PATH."`
	Host          string             `json:"host" default:"127.0.0.1" doc:"A launched game is always reached over loopback."`
	Port          int                `json:"port" range:"0..65535" doc:"0 picks a free one."`
	Headless      *bool              `json:"headless" doc:"true: no renderer, so no screenshots. false: a window on the desktop, if there is one. Left out: drawn on a private display."`
	Unsafe        bool               `json:"allow_unsafe" doc:"Allow evaluate and call_method."`
	Shared        bool               `json:"share_user_data" doc:"Use the player's real user://, and not a private one."`
	ByEnvironment bool               `json:"env_only_activation" doc:"Has no effect, as a launch needs no addon."`
	Quits         bool               `json:"quit_on_disconnect" default:"true" doc:"Has no effect: a launched game ends with its launcher."`
	Scene         string             `json:"scene" doc:"The scene to start with, in place of the main one."`
	Args          []string           `json:"extra_args" doc:"Arguments for the game."`
	Seed          *int64             `json:"seed" doc:"Seeds the game's random numbers. The default is 1."`
	Timeout       param.Milliseconds `json:"timeout_ms" default:"30000" range:"1000.." doc:"How long the start may take."`
	ImportTimeout param.Milliseconds `json:"import_timeout_ms" default:"120000" range:"1000.." doc:"How long importing the project may take."`
}

// Start launches a project, or an exported game. It also returns warnings.
func (s Settings) Start(ctx context.Context, project string, opts ...stagehand.Option) (*stagehand.Instance, []string, error) {
	if ip := net.ParseIP(s.Host); s.Host != "localhost" && !ip.IsLoopback() && (ip == nil || os.Getenv("STAGEHAND_LAUNCH_ALLOW_REMOTE") != "1") {
		return nil, nil, failure.Usage.Errorf("the host %q is not loopback; another IP address needs STAGEHAND_LAUNCH_ALLOW_REMOTE=1", s.Host)
	}
	display, warnings := Display(s.Headless)
	opts = append(append(opts, display...), stagehand.Engine(s.Engine), stagehand.Link(s.Port), stagehand.Scene(s.Scene), stagehand.Timeout(Patience))
	if len(s.Args) > 0 {
		opts = append(opts, stagehand.Args("--"), stagehand.Args(s.Args...))
	}
	if s.Shared {
		opts = append(opts, stagehand.ShareUserData())
	}
	if s.Seed != nil {
		opts = append(opts, stagehand.Seed(*s.Seed))
	}
	limit := newLimit(ctx, s.ImportTimeout, "import_timeout_ms")
	instance, err := stagehand.Start(bridge.OnImported(limit, func() { limit.restart(s.Timeout, "timeout_ms") }), project, opts...)
	if err = limit.end(err); err != nil {
		return nil, warnings, failure.Classify(ctx, err, "launch", nil)
	}
	return instance, warnings, nil
}

// Display returns the options for the argument headless, and warnings.
func Display(headless *bool) ([]stagehand.Option, []string) {
	switch {
	case headless != nil && *headless:
		return []stagehand.Option{stagehand.Headless()}, nil
	case headless != nil && HasDesktop():
		return []stagehand.Option{stagehand.Show()}, nil
	case headless == nil && runtime.GOOS == "linux":
		if _, err := exec.LookPath("Xvfb"); err != nil {
			return []stagehand.Option{stagehand.Headless()}, []string{"Xvfb is not installed, so the game runs headless and cannot take screenshots"}
		}
	}
	return nil, nil
}

// HasDesktop reports whether a person could see a window.
func HasDesktop() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Connect attaches to a running game, with the settings that operations expect.
// A timeout of zero leaves the time to ctx.
func Connect(ctx context.Context, host string, port int, token string, timeout param.Milliseconds, opts ...stagehand.Option) (*stagehand.Instance, error) {
	limit := newLimit(ctx, cmp.Or(timeout, math.MaxInt32), "timeout_ms")
	instance, err := stagehand.Connect(limit, net.JoinHostPort(host, strconv.Itoa(port)), token, append(opts, stagehand.Timeout(Patience))...)
	if err = limit.end(err); err != nil && ctx.Err() == nil {
		failed := failure.Classify(ctx, err, "connect", nil)
		failed.Outcome = failure.Connection
		return nil, failed
	}
	return instance, err
}

// Address returns the two halves of the address of a game's link.
func Address(info stagehand.Info) (host string, port int) {
	host, digits, _ := net.SplitHostPort(info.Addr) // It has been listened on, or dialed.
	port, _ = strconv.Atoi(digits)
	return host, port
}
