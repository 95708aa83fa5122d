package launcher

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

func TestTheImportAndTheStartEachHaveTheirOwnTime(t *testing.T) {
	const ample = 120_000
	for want, s := range map[string]Settings{
		"its import_timeout_ms of 1:": {ImportTimeout: 1, Timeout: ample},
		"its timeout_ms of 1:":        {ImportTimeout: ample, Timeout: 1},
	} {
		project := gametest.Copy(t, "testdata/faults")
		require.NoError(t, os.WriteFile(filepath.Join(project, "named.gd"), []byte("class_name NeedsAnImport\n"), 0o666))
		s.Host, s.Headless = "127.0.0.1", new(true)
		_, _, err := s.Start(t.Context(), project)
		require.ErrorContains(t, err, want)
		assert.Equal(t, failure.Connection, failure.Of(t.Context(), err).Outcome)
		_, err = os.Stat(filepath.Join(project, ".godot", "stagehand.stamp"))
		assert.Equal(t, s.ImportTimeout == ample, err == nil, "whether the import was finished")
	}
}
