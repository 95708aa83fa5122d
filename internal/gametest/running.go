package gametest

import (
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
)

// Token is that of a game from [Running].
const Token = "correct-horse-battery"

// Start starts the engine on a project, or an exported game, without an agent and with a
// home of its own. It ends with the test.
func Start(t testing.TB, path string, c godotproc.Config) *godotproc.Process {
	t.Helper()
	var err error
	c.Project, err = godotproc.OpenProject(path)
	require.NoError(t, err)
	engine := c.Project.Exported()
	if engine == nil {
		engine, err = godotproc.FindEngine(t.Context(), "")
		require.NoError(t, err)
	}
	c.Home, err = godotproc.NewHome()
	require.NoError(t, err)
	t.Cleanup(func() { c.Home.Close() })
	process, err := engine.Start(t.Context(), c)
	require.NoError(t, err)
	t.Cleanup(process.Kill)
	return process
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
	env = append([]string{"STAGEHAND_ENABLED=1", "STAGEHAND_PORT=0", "STAGEHAND_QUIT_ON_DISCONNECT=0", "STAGEHAND_AUTH_TOKEN=" + Token}, env...)
	process := Start(t, dir, godotproc.Config{Display: display, Env: env})
	listening := regexp.MustCompile(`Stagehand: Server listening on port (\d+) `)
	require.Eventually(t, func() bool { return listening.MatchString(process.Output()) }, time.Minute, 10*time.Millisecond)
	port, err := strconv.Atoi(listening.FindStringSubmatch(process.Output())[1])
	require.NoError(t, err)
	return port
}
