package stagehand_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A module is a user's test package, beside their game and outside this repository.
type module struct{ dir, game string }

func newModule(t *testing.T, project, imports, tests string) module {
	game := copyProject(t, project, "game")
	m := module{filepath.Join(filepath.Dir(game), "tests"), game}
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		write(t, filepath.Join(m.dir, name), string(data))
	}
	const path = "github.com/godot-stagehand/godot-stagehand"
	edit(t, filepath.Join(m.dir, "go.mod"), func(s string) string {
		return strings.Replace(s, path, "user", 1) + fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", path, root)
	})
	write(t, filepath.Join(m.dir, "user_test.go"), fmt.Sprintf("package user\nimport (\"testing\"; %q; %s)\n%s", path+"/stagehand", imports, tests))
	return m
}

// test runs go test on files that look old enough for it to cache the result.
func (m module) test(t *testing.T, args ...string) string {
	require.NoError(t, filepath.WalkDir(filepath.Dir(m.dir), func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > time.Minute {
			return err
		}
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}))
	cmd := exec.Command("go", append([]string{"test", "."}, args...)...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "STAGEHAND_UPDATE=", "STAGEHAND_ARTIFACTS="+filepath.Join(m.dir, "..", "artifacts"))
	output, _ := cmd.CombinedOutput()
	return string(output)
}

func TestAnEditedGameIsNeverACachedPass(t *testing.T) {
	t.Parallel()
	m := newModule(t, "values", "", `func TestHealth(t *testing.T) {
		stagehand.Launch(t, "../game", stagehand.Headless()).Find("name:Main").Expect().Within(0).ToHaveProperty("health", 5)
	}`)
	require.Contains(t, m.test(t), "ok ")
	require.Contains(t, m.test(t), "(cached)")
	edit(t, filepath.Join(m.game, "main.gd"), func(s string) string { return strings.Replace(s, "health := 5", "health := 6", 1) })
	assert.Contains(t, m.test(t), "user_test.go:4: stagehand: Find(\"name:Main\")", "the failure points at the user's line")
}

func TestUpdateFlagLivesBesideGoldie(t *testing.T) {
	t.Parallel()
	m := newModule(t, "values", `"github.com/sebdah/goldie/v2"`, `func TestBoth(t *testing.T) {
		goldie.New(t).Assert(t, "text", []byte("hello"))
		stagehand.Launch(t, "../game").Expect().ToMatchScreenshot("empty")
	}`)
	require.Contains(t, m.test(t, "-update"), "ok ")
	assert.FileExists(t, filepath.Join(m.dir, "testdata/text.golden"))
	assert.FileExists(t, filepath.Join(m.dir, "testdata/golden/TestBoth/empty.png"))
	assert.Contains(t, m.test(t), "ok ")
}

func TestJUnitCarriesLastingPaths(t *testing.T) {
	t.Parallel()
	m := newModule(t, "values", "", `func TestFails(t *testing.T) { stagehand.Launch(t, "../game").Find("name:None").Text() }`)
	gotestsum, err := exec.Command("go", "tool", "-C", "..", "-modfile=.ci/tools.mod", "-n", "gotestsum").Output()
	require.NoError(t, err)
	out := t.TempDir()
	cmd := exec.Command(strings.TrimSpace(string(gotestsum)), "--junitfile", "junit.xml", "--", ".", "-artifacts", "-outputdir", out)
	cmd.Dir = m.dir
	require.Error(t, cmd.Run())
	junit, err := os.ReadFile(filepath.Join(m.dir, "junit.xml"))
	require.NoError(t, err)
	for _, pattern := range []string{`screenshot: +([^&]+)`, `name="stagehand.trace" value="([^"]+)`, `name="stagehand.index" value="([^"]+)`} {
		path := regexp.MustCompile(pattern).FindSubmatch(junit)
		require.NotNil(t, path, "%s", junit)
		assert.FileExists(t, string(path[1]))
		assert.Contains(t, string(path[1]), filepath.Join(out, "_artifacts"))
	}
}

func TestTheIndexListsEveryKindOfFailure(t *testing.T) {
	t.Parallel()
	m := newModule(t, "values", "", `
	func TestNoScene(t *testing.T) { stagehand.Launch(t, "../game", stagehand.Scene("none.tscn")) }
	func TestSubtests(t *testing.T) {
		game := stagehand.Launch(t, "../game", stagehand.Headless())
		for _, name := range []string{"first", "second"} {
			t.Run(name, func(t *testing.T) { game.For(t).Find("name:None").Text() })
		}
	}
	func TestPanics(t *testing.T) { _ = stagehand.Launch(t, "../game", stagehand.Headless()).Find("name:None").All()[0] }`)
	out := t.TempDir()
	require.Contains(t, m.test(t, "-artifacts", "-outputdir", out), "index out of range")
	index, err := os.ReadFile(filepath.Join(out, "_artifacts", "index.html"))
	require.NoError(t, err)
	for _, want := range []string{"Failed tests (3)", "TestNoScene", "TestSubtests/first", "TestSubtests/second", "TestPanics"} {
		assert.Contains(t, string(index), want)
	}
}
