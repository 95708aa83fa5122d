package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
)

// portServedBy returns a port whose server has this name and refuses everything.
func portServedBy(t *testing.T, name string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NotContains(t, r.Header.Get("Authorization"), "secret")
		w.Header().Set("Server", name)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	if t.Cleanup(server.Close); name == "" {
		server.Close()
	}
	return server.URL[strings.LastIndex(server.URL, ":")+1:]
}

func TestDoctorCommand(t *testing.T) {
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	t.Setenv("STAGEHAND_AUTH_TOKEN", "secret")
	game, other := portServedBy(t, "stagehand"), portServedBy(t, "other")
	t.Setenv("STAGEHAND_PORT", game)
	with := func(dir, name, text string) string {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		return dir
	}
	installed := func() string {
		dir := emptyGame(t, "[rendering]\nrenderer/rendering_method=\"gl_compatibility\"\n")
		require.NoError(t, addon.Install(dir))
		return dir
	}
	incomplete := installed()
	require.NoError(t, os.Remove(filepath.Join(incomplete, addon.Folder, "core/link.gd")))
	foreign := with(installed(), addon.Folder+"/agent.gd", "")
	require.NoError(t, os.Remove(filepath.Join(foreign, addon.Folder, ".setup.json")))
	original := with(emptyGame(t, ""), addon.Folder+"/plugin.cfg", "[plugin]\nversion=\"0.5.2\"\n")
	check := func(t *testing.T, want string, args ...string) {
		out, _, err := runCommandLine(t, "doctor", args...)
		assert.Regexp(t, want, out)
		assert.Equal(t, strings.Contains(want, "FAIL"), err != nil, "%v\n%s", err, out)
	}
	for want, args := range map[string][]string{
		`skip +project(.|\n)*ok +port .*Stagehand game`:  {},
		`ok +addon .*launching needs none`:               {emptyGame(t, "")},
		`FAIL +addon .*not installed.*setup`:             {emptyGame(t, ""), "--attach"},
		`warn +addon .*mrf/godot-stagehand.*setup`:       {original},
		`FAIL +addon .*script is missing`:                {emptyGame(t, "[autoload]\nStagehandServer=\"*res://addons/stagehand/autoload/stagehand_server.gd\"\n")},
		`warn +addon .*lacks core/link.gd: run`:          {incomplete},
		`warn +addon .*another version of agent.gd: run`: {foreign},
		`warn +addon .*0.0.1 is older`:                   {with(installed(), addon.Folder+"/plugin.cfg", "[plugin]\nversion=\"0.0.1\"\n")},
		`warn +addon .*edits to agent.gd`:                {with(installed(), addon.Folder+"/agent.gd", "")},
		`FAIL +addon .*newer.*update`:                    {with(installed(), addon.Folder+"/plugin.cfg", "[plugin]\nversion=\"1.0.0\"\n"), "--attach"},
		`FAIL +engine .*names no Godot`:                  {"--godot-bin", filepath.Join(t.TempDir(), "none")},
		`FAIL +project .*no project.godot`:               {t.TempDir()},
		`FAIL +project .*gone.tscn does not exist`:       {emptyGame(t, "run/main_scene=\"res://gone.tscn\"\n")},
		`FAIL +project .*--dotnet`:                       {with(emptyGame(t, ""), "game.csproj", "")},
		`warn +project .*install 4.99`:                   {emptyGame(t, "config/features=PackedStringArray(\"4.99\")\n")},
		`warn +port .*another program`:                   {"--port", other},
		`FAIL +port .*another program`:                   {installed(), "--port", other, "--attach"},
		`FAIL +port .*not a port`:                        {"--port", "70000"},
	} {
		t.Run(want, func(t *testing.T) { check(t, want, append(args, "--headless")...) })
	}
	t.Run("all is well", func(t *testing.T) {
		check(t, `^(ok .*\n){6}$`, installed(), "--attach", "--port", portServedBy(t, ""))
	})
	if runtime.GOOS == "linux" {
		t.Run("no Xvfb", func(t *testing.T) {
			t.Setenv("PATH", t.TempDir())
			check(t, `FAIL +display .*install it.*\nskip +renderer`, "--godot-bin", engine.Path)
		})
	}
}
