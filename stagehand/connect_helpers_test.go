package stagehand_test

import (
	"io"
	"net"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

const (
	secret  = "a-token-for-the-tests"
	unsafe  = "STAGEHAND_ALLOW_UNSAFE=1"
	enabled = "STAGEHAND_ENABLED=1"
	anyPort = "STAGEHAND_PORT=0"
)

// withAddon returns a copy of the fixture "attach" that has the addon installed.
func withAddon(t testing.TB) string {
	t.Helper()
	dir := copyProject(t, "attach", "game")
	require.NoError(t, addon.Install(dir))
	return dir
}

// A byHand is a game that was started without an agent, as a person would.
type byHand struct {
	*godotproc.Process
	t    testing.TB
	addr string
}

func startByHand(t testing.TB, path string, c godotproc.Config) *byHand {
	t.Helper()
	return &byHand{Process: gametest.Start(t, path, c), t: t}
}

// listening starts the fixture with the addon awake on a free port.
func listening(t testing.TB, display godotproc.Display, env ...string) *byHand {
	t.Helper()
	env = append([]string{enabled, anyPort, "STAGEHAND_AUTH_TOKEN=" + secret, "STAGEHAND_QUIT_ON_DISCONNECT=0"}, env...)
	return startByHand(t, withAddon(t), godotproc.Config{Display: display, Env: env, Args: []string{"--", "complain"}}).awaitPort()
}

// printed waits for the game to print something, and returns the last group of the pattern.
func (g *byHand) printed(pattern string) string {
	g.t.Helper()
	find := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if m := find.FindStringSubmatch(g.Output()); m != nil {
			return m[len(m)-1]
		}
	}
	require.FailNow(g.t, "the game did not print "+pattern, g.Output())
	return ""
}

func (g *byHand) awaitPort() *byHand {
	g.t.Helper()
	g.addr = "127.0.0.1:" + g.printed(`(?m)^Stagehand: Server listening on port (\d+) \(127\.0\.0\.1\)$`)
	return g
}

func (g *byHand) exitCode(within time.Duration) int {
	g.t.Helper()
	select {
	case <-g.Done():
	case <-time.After(within):
		require.FailNow(g.t, "the game is still running", g.Output())
	}
	return g.State().ExitCode()
}

func (g *byHand) isRunning() bool {
	select {
	case <-g.Done():
		return false
	default:
		return true
	}
}

func connect(t *testing.T, addr string, opts ...Option) *Instance {
	t.Helper()
	in, err := Connect(t.Context(), addr, secret, opts...)
	require.NoError(t, err)
	t.Cleanup(func() { in.Close() })
	return in
}

func play(t *testing.T, in *Instance, f func(g *Game, main *Locator)) {
	t.Helper()
	require.NoError(t, in.Try(t.Context(), func(g *Game) { f(g, g.Find("name:Main")) }))
}

func eventuallyInState(t *testing.T, in *Instance, state string) {
	t.Helper()
	require.Eventually(t, func() bool { return in.Info().State == state }, 20*time.Second, 5*time.Millisecond, "%+v", in.Info())
}

// A relay stands between a client and a game, so that a test can break their link.
type relay struct {
	addr string
	// stalled is held while nothing is to pass from the client to the game.
	stalled sync.RWMutex
	mu      sync.Mutex
	target  string
	conns   []net.Conn
}

func newRelay(t *testing.T, target string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := &relay{addr: listener.Addr().String(), target: target}
	t.Cleanup(func() {
		listener.Close()
		r.cut("")
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			r.mu.Lock()
			if game, err := net.Dial("tcp", r.target); err != nil {
				client.Close()
			} else {
				r.conns = append(r.conns, client, game)
				go func() { io.Copy(client, game); client.Close() }()
				go func() { io.Copy(stallable{game, &r.stalled}, client); game.Close() }()
			}
			r.mu.Unlock()
		}
	}()
	return r
}

// cut breaks every link. Later ones go to target, unless that is empty.
func (r *relay) cut(target string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		conn.Close()
	}
	if r.conns = nil; target != "" {
		r.target = target
	}
}

type stallable struct {
	to      io.Writer
	stalled *sync.RWMutex
}

func (s stallable) Write(p []byte) (int, error) {
	s.stalled.RLock()
	defer s.stalled.RUnlock()
	return s.to.Write(p)
}
