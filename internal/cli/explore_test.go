package cli

import (
	"go/format"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
)

func TestExploreCommand(t *testing.T) {
	t.Parallel()
	const project = "../../testdata/planted"
	test, progress, err := runCommandLine(t, "explore", project, "--headless", "--arg", "held", "--seed", "2")
	require.ErrorContains(t, err, "the bow has snapped")
	assert.Equal(t, int(failure.Assertion), err.(exited).code)
	assert.Contains(t, progress, "shrinking")
	assert.Regexp(t, "^package cli\n", test, "it must compile beside the files of this folder")
	assert.Contains(t, test, "\t\"time\"\n")
	assert.Contains(t, test, `stagehand.Launch(t, "../../testdata/planted", stagehand.Seed(2), stagehand.Headless(), stagehand.Args("held"))`)
	assert.Contains(t, test, `game.Hold("charge", 1683*time.Millisecond)`)
	formatted, err := format.Source([]byte(test))
	require.NoError(t, err)
	assert.Equal(t, string(formatted), test)

	test, progress, err = runCommandLine(t, "explore", project, "--headless", "--arg", "held", "--avoid-action", "charge", "--for", "10s")
	require.NoError(t, err)
	assert.Empty(t, test)
	assert.Contains(t, progress, "100%")
	assert.Contains(t, progress, "found nothing in")
}
