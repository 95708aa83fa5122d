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

func TestTheCacheDropsOnlyItsOwnEntriesThatAreNotUsed(t *testing.T) {
	root := t.TempDir()
	t.Setenv("STAGEHAND_CACHE", root)
	used, unused := Digest("used"), Digest("unused")+".zip"
	for _, entry := range []string{used, unused, "water.gdshader"} {
		path := filepath.Join(root, "shaders", entry)
		require.NoError(t, Write(path, nil))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*shelfLife)))
	}
	path, err := Cache("shaders", used)
	require.NoError(t, err)
	assert.FileExists(t, path)
	assert.NoFileExists(t, filepath.Join(root, "shaders", unused))
	assert.FileExists(t, filepath.Join(root, "shaders", "water.gdshader"), "the variable may name a folder that is in use")
}
