package gametest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
)

// Token is that of a game from [Running].
const Token = "correct-horse-battery"

// Copy copies a project of this repository, without what Godot has imported, to a folder in which a test may change it.
func Copy(t testing.TB, project string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(project))
	require.NoError(t, os.CopyFS(dir, sources{os.DirFS(Path(project))}))
	return dir
}

// Running starts a copy of a project as a person would, with the addon awake, and returns its port.
func Running(t testing.TB, project string, display godotproc.Display, env ...string) int {
	t.Helper()
	dir := Copy(t, project)
	require.NoError(t, addon.Install(dir))
	opened, err := godotproc.OpenProject(dir)
	require.NoError(t, err)
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	release, err := engine.Import(t.Context(), opened)
	require.NoError(t, err)
	release()
	home, err := godotproc.NewHome()
	require.NoError(t, err)
	t.Cleanup(func() { home.Close() })
	env = append([]string{"STAGEHAND_ENABLED=1", "STAGEHAND_PORT=0", "STAGEHAND_QUIT_ON_DISCONNECT=0", "STAGEHAND_AUTH_TOKEN=" + Token}, env...)
	process, err := engine.Start(t.Context(), godotproc.Config{Project: opened, Home: home, Display: display, Env: env})
	require.NoError(t, err)
	t.Cleanup(process.Kill)
	listening := regexp.MustCompile(`Stagehand: Server listening on port (\d+) `)
	require.Eventually(t, func() bool { return listening.MatchString(process.Output()) }, time.Minute, 10*time.Millisecond)
	port, err := strconv.Atoi(listening.FindStringSubmatch(process.Output())[1])
	require.NoError(t, err)
	return port
}

type sources struct{ fs.FS }

func (s sources) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".godot" }), err
}
