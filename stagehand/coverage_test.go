package stagehand_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func playCovered(t *testing.T, project string) string {
	game := Launch(t, project, Headless())
	defer game.Quit()
	return fmt.Sprint(game.Find("name:Main").Call("play"))
}

// countedLines returns the DA lines that a fixture's comments ask for, after some runs.
func countedLines(source string, runs int) (want []string) {
	for i, line := range strings.Split(source, "\n") {
		if m := regexp.MustCompile(` # (\d+)\r?$`).FindStringSubmatch(line); m != nil {
			var hits int
			fmt.Sscan(m[1], &hits)
			want = append(want, fmt.Sprintf("DA:%d,%d", i+1, hits*runs))
		}
	}
	return want
}

func TestCoverage(t *testing.T) {
	project, dir := copyProject(t, "covered", "game"), t.TempDir()
	plain := playCovered(t, project)
	record := func(file string) string {
		_, after, found := strings.Cut(gametest.Read(t, dir, "lcov.info"), "SF:"+filepath.Join(project, file)+"\n")
		require.True(t, found, file)
		before, _, _ := strings.Cut(after, "end_of_record")
		return before
	}
	expect := func(file string, runs int) {
		t.Helper()
		assert.Equal(t, countedLines(gametest.Read(t, project, file), runs), regexp.MustCompile(`(?m)^DA:.*`).FindAllString(record(file), -1), file)
	}

	t.Setenv("STAGEHAND_COVER", dir)
	for runs := 1; runs <= 2; runs++ {
		assert.Equal(t, plain, playCovered(t, project), "counting changed what the game does")
		for _, file := range []string{"main.gd", "main.tscn", "unused.gd"} {
			expect(file, runs)
		}
	}
	for _, calls := range []string{"FNDA:8,branch", "FNDA:2,Inner.twice", "FNDA:0,Inner.Deeper.unused", "FNDA:4,health.get", "FNDA:2,doubled.get", "FN:39,play"} {
		assert.Contains(t, record("main.gd"), calls+"\n")
	}

	edit(t, filepath.Join(project, "main.gd"), func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") })
	assert.Equal(t, plain, playCovered(t, project))
	expect("main.gd", 1)
	expect("main.tscn", 3)

	output, err := exec.Command("genhtml", "-o", t.TempDir(), filepath.Join(dir, "lcov.info")).CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NotContains(t, string(output), "WARNING")

	output, err = exec.Command(gametest.Binary(t), "cover", dir).Output()
	require.NoError(t, err)
	assert.Regexp(t, `0/1 +0.0% +0/1 +0.0% +res://unused.gd`, string(output))
	assert.Contains(t, gametest.Read(t, dir, "index.html"), "&lt;/table&gt;&lt;script&gt;")
	assert.Error(t, exec.Command(gametest.Binary(t), "cover", dir, "--min", "99").Run())
}

func TestCoverageKeepsLineNumbersAndCountsAFailedTestOnce(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("STAGEHAND_COVER", dir)
	failed := spyOn(t, func(t testing.TB) { headless(t, "faults").Find("name:Main").Call("null_access") })
	assert.Contains(t, failed.message(), "res://main.gd:24")
	assert.Contains(t, gametest.Read(t, dir, "lcov.info"), "FNDA:1,null_access\n")
}
