package visual_test

import (
	"crypto/rand"
	"image"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/visual"
)

// A limit on the size of files makes a write fail halfway, as a full disk does.
func TestAFailedWriteLeavesTheGoldenWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "golden.png")
	old, noise := image.NewNRGBA(image.Rect(0, 0, 2, 2)), image.NewNRGBA(image.Rect(0, 0, 1000, 1000))
	rand.Read(noise.Pix)
	require.NoError(t, visual.Save(path, old))

	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := visual.Save(path, noise)
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	assert.ErrorContains(t, err, "golden.png")

	kept, err := visual.Load(path)
	require.NoError(t, err)
	assert.True(t, visual.Compare(old, kept).Match())
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}
