package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// killed stops its goroutine dead, so that nothing after the read is done.
type killed struct{}

func (killed) Read([]byte) (int, error) {
	runtime.Goexit()
	return 0, errors.ErrUnsupported
}

func TestAnInterruptedWriteLeavesTheFileWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "golden")
	require.NoError(t, Write(path, []byte("old")))
	var writing sync.WaitGroup
	writing.Go(func() { _ = replace(path, io.MultiReader(strings.NewReader("half"), killed{})) })
	writing.Wait()
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(kept))

	drafts, err := filepath.Glob(filepath.Join(dir, draftPrefix+"*"))
	require.NoError(t, err)
	require.Len(t, drafts, 1)
	require.NoError(t, os.Chtimes(drafts[0], time.Time{}, time.Now().Add(-time.Hour)))
	RemoveDrafts(dir)
	assert.NoFileExists(t, drafts[0])
	assert.FileExists(t, path)
}

func TestTheCacheDropsWhatIsNotUsed(t *testing.T) {
	root := t.TempDir()
	t.Setenv("STAGEHAND_CACHE", root)
	for _, entry := range []string{"used", "unused"} {
		path := filepath.Join(root, "overlays", entry)
		require.NoError(t, Write(path, nil))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*shelfLife)))
	}
	used, err := Cache("overlays", "used")
	require.NoError(t, err)
	assert.FileExists(t, used)
	assert.NoFileExists(t, filepath.Join(root, "overlays", "unused"))
}
