package stagehand_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestTheGate(t *testing.T) {
	t.Parallel()
	game := listening(t, godotproc.Headless)
	in := connect(t, game.addr)
	before := game.printed(`(?s).*an old error.*_ready.*\n`)
	dial := func(t *testing.T, text string) net.Conn {
		conn, err := net.Dial("tcp", game.addr)
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		require.NoError(t, conn.SetDeadline(time.Now().Add(30*time.Second)))
		_, err = io.WriteString(conn, text)
		require.NoError(t, err)
		return conn
	}
	ask := func(t *testing.T, text string) *http.Response {
		response, err := http.ReadResponse(bufio.NewReader(dial(t, text)), nil)
		require.NoError(t, err)
		return response
	}
	const get = "GET /stagehand HTTP/1.1\r\n"

	t.Run("the token gets the version", func(t *testing.T) {
		for _, header := range []string{"Authorization: Bearer ", "authorization: bearer "} {
			response := ask(t, get+header+secret+"\r\n\r\n")
			assert.Equal(t, http.StatusOK, response.StatusCode)
			assert.Equal(t, Version, response.Header.Get("Stagehand-Version"))
		}
		assert.Equal(t, Version, addon.Version())
	})
	t.Run("anything else gets 401", func(t *testing.T) {
		for _, text := range []string{
			get + "\r\n", get + "Authorization: Bearer \r\n\r\n", get + "Authorization: Bearer " + secret[1:] + "\r\n\r\n",
			"GET / HTTP/1.1\r\nAuthorization: Bearer " + secret + "\r\n\r\n", "\xff\x00\xfe\n\n", "\n", strings.Repeat("x", 4096),
		} {
			response := ask(t, text)
			assert.Equal(t, http.StatusUnauthorized, response.StatusCode)
			assert.Equal(t, "stagehand", response.Header.Get("Server"))
			assert.Empty(t, response.Header.Get("Stagehand-Version"))
		}
	})
	t.Run("silent peers keep nobody out and are dropped", func(t *testing.T) {
		var silent []net.Conn
		for range 40 {
			silent = append(silent, dial(t, "GET"))
			dial(t, "").Close()
			play(t, in, func(g *Game, _ *Locator) { g.Step(1) }) // The system queues only a few.
		}
		require.NoError(t, connect(t, game.addr).Close())
		for _, conn := range silent {
			_, err := conn.Read(make([]byte, 1))
			assert.Equal(t, io.EOF, err)
		}
	})
	t.Run("a long frame does not use up a peer's time", func(t *testing.T) {
		conn := dial(t, get+"Authorization: Bearer "+secret+"\r\n\r\n")
		answers := bufio.NewReader(conn)
		_, err := http.ReadResponse(answers, nil)
		require.NoError(t, err)
		play(t, in, func(g *Game, main *Locator) {
			main.Set("stall_msec", 5200)
			g.Step(2)
		})
		fmt.Fprint(conn, get, "Host: game\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
		response, err := http.ReadResponse(answers, nil)
		require.NoError(t, err)
		assert.Equal(t, http.StatusSwitchingProtocols, response.StatusCode)
	})
	t.Run("clients are counted", func(t *testing.T) {
		play(t, in, func(g *Game, _ *Locator) { g.Step(2) }) // The earlier peers are then gone.
		for range 15 {
			connect(t, game.addr)
		}
		_, err := Connect(t.Context(), game.addr, secret)
		failure(t, err, ErrConnection, "as many clients")
	})
	play(t, in, func(g *Game, _ *Locator) { g.Step(1) })
	assert.Equal(t, before, game.Output(), "the game logged none of it")
}

func TestConnectSaysWhatAnswered(t *testing.T) {
	t.Parallel()
	for want, answer := range map[string]http.HandlerFunc{
		"this is the addon of mrf/godot-stagehand; run godot-stagehand setup to upgrade it": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Upgrade") == "websocket" && len(r.Header.Get("Sec-WebSocket-Key")) == 24 {
				w.WriteHeader(http.StatusSwitchingProtocols)
			}
		},
		"not the Stagehand addon": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header) },
		"speaks protocol 999, and this program 1; run godot-stagehand setup": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Server", "stagehand")
			w.Header().Set("Stagehand-Protocol", "999")
		},
		"no answer in 2s": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		server := httptest.NewServer(answer)
		_, err := Connect(t.Context(), server.Listener.Addr().String(), secret, HangTimeout(2*time.Second))
		assert.NotContains(t, failure(t, err, ErrConnection, want).Error(), secret)
		server.Close()
	}
}

func TestHowTheAddonStarts(t *testing.T) {
	t.Parallel()
	dir := withAddon(t)
	start := func(t *testing.T, env []string, args ...string) *byHand {
		return startByHand(t, dir, godotproc.Config{Display: godotproc.Headless, Env: env, Args: args})
	}
	t.Run("dormant it loads nothing", func(t *testing.T) {
		game := start(t, []string{anyPort}, "--verbose", "--quit-after", "3")
		assert.Zero(t, game.exitCode(time.Minute))
		assert.Contains(t, game.Output(), "addons/stagehand/autoload/")
		assert.NotRegexp(t, `Stagehand:|addons/stagehand/(core|agent)`, game.Output())
	})
	t.Run("the variable's port comes before the flag's", func(t *testing.T) {
		game := start(t, []string{anyPort, "STAGEHAND_AUTH_TOKEN=" + secret}, "--stagehand", "--stagehand-port=none").awaitPort()
		assert.NotContains(t, game.Output(), secret)
	})
	t.Run("a port that cannot be had is exit code 70", func(t *testing.T) {
		taken, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		defer taken.Close()
		for _, port := range []string{fmt.Sprint(taken.Addr().(*net.TCPAddr).Port), "65536", "many"} {
			game := start(t, []string{enabled, "STAGEHAND_PORT=" + port})
			assert.Equal(t, 70, game.exitCode(time.Minute))
			assert.Regexp(t, "Stagehand: Failed to listen.*"+port, game.Output())
		}
	})
	t.Run("another address needs its own opt-in", func(t *testing.T) {
		// No machine has this address, so trying it opens nothing.
		env := []string{enabled, anyPort, "STAGEHAND_BIND_ADDRESS=192.0.2.1"}
		assert.Contains(t, start(t, env).awaitPort().Output(), "STAGEHAND_ALLOW_REMOTE=1")
		game := start(t, append(env, "STAGEHAND_ALLOW_REMOTE=1"))
		assert.Equal(t, 70, game.exitCode(time.Minute))
		assert.Contains(t, game.Output(), "(192.0.2.1)")
	})
	t.Run("frames are counted with no client", func(t *testing.T) {
		dir := withAddon(t)
		edit(t, filepath.Join(dir, "main.gd"), func(s string) string {
			return strings.Replace(s, `print("the game has started")`, `var clock: GDScript = load("res://addons/stagehand/core/clock.gd")
	clock.each_frame.append(func() -> void: print("frame ", clock.frame, " of ", frames))`, 1)
		})
		startByHand(t, dir, godotproc.Config{Display: godotproc.Headless, Env: []string{enabled, anyPort}}).printed("frame 5 of 5")
	})
}

func TestTheAddonCompilesWhereWarningsAreErrors(t *testing.T) {
	t.Parallel()
	var settings string
	for _, name := range decoded[[]string](headless(t, "attach").Eval(`ProjectSettings.get_property_list().map(func(p): return p.name).filter(
		func(n): return n.begins_with("debug/gdscript/warnings/") and ProjectSettings.get_setting(n) is int)`)) {
		settings += strings.TrimPrefix(name, "debug/") + "=2\n"
	}
	require.Contains(t, settings, "untyped_declaration")
	dir := withAddon(t)
	write(t, filepath.Join(dir, "override.cfg"), `[application]
run/main_scene="res://other.tscn"
[debug]
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
`+settings)
	game := startByHand(t, dir, godotproc.Config{Display: godotproc.Headless, Env: []string{enabled, anyPort, unsafe, "STAGEHAND_AUTH_TOKEN=" + secret}}).awaitPort()
	play(t, connect(t, game.addr), func(g *Game, _ *Locator) { assert.EqualValues(t, 2, g.PressAction("jump").Eval("5 / 2").Int()) })
	assert.NotContains(t, game.Output(), "ERROR")
}

func TestTheGameQuitsAfterItsLastClient(t *testing.T) {
	t.Parallel()
	const quits = "STAGEHAND_QUIT_ON_DISCONNECT="
	kept, once, twice := listening(t, godotproc.Headless), listening(t, godotproc.Headless, quits), listening(t, godotproc.Headless, quits)
	var left time.Time
	for _, game := range []*byHand{kept, kept, once, twice, twice} {
		in := connect(t, game.addr)
		left = time.Now()
		require.NoError(t, in.Close())
	}
	assert.Zero(t, twice.exitCode(25*time.Second))
	assert.Greater(t, time.Since(left), 10*time.Second)
	assert.True(t, kept.isRunning())
	assert.True(t, once.isRunning(), "the first wait is longer")
}

func TestAnInstalledAddonStaysDormantInALaunch(t *testing.T) {
	t.Parallel()
	original := copyProject(t, "attach", "original")
	write(t, filepath.Join(original, "addons/stagehand/autoload/stagehand_server.gd"),
		"extends Node\r\n\r\nfunc _ready() -> void:\r\n\tprint(\"Stagehand: awake\")\r\n\r\nfunc _process(_delta: float) -> void:\r\n\tprint(\"Stagehand: polling\")\r\n")
	edit(t, filepath.Join(original, "project.godot"), func(s string) string {
		return s + "\n[autoload]\n\nStagehandServer=\"*res://addons/stagehand/autoload/stagehand_server.gd\"\n"
	})
	for _, dir := range []string{withAddon(t), original} {
		game := Launch(t, dir, Headless(), Env(enabled, anyPort), Args("--stagehand"))
		game.Find("text:Go").Click()
		game.Find("/root/StagehandServer").Expect().ToExist()
		assert.Equal(t, []string{"the game has started"}, game.Log())
		if dir != original {
			game.Eval("StagehandServer.mark_ready()")
			game.Expect().ToBeReady()
		}
	}
}
