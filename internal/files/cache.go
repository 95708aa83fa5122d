package files

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"
)

// shelfLife is how long an entry stays in the cache after its last use.
const shelfLife = 14 * 24 * time.Hour

// shelves are the folders of the cache whose entries expire.
var shelves = []string{"agent", "classes", "goldens", "overlays", "projects", "shaders"}

// ownEntry matches a name with a [Digest] in it. No other is removed, since
// STAGEHAND_CACHE may name a folder that has "projects" or "shaders" of the user's.
var ownEntry = regexp.MustCompile(`\b[0-9a-f]{24}\b`)

var pruned sync.Map

// Cache returns a path in Stagehand's cache: the folder that STAGEHAND_CACHE
// names, or else "stagehand" in the user's cache folder. The entry of the shelf
// counts as used. The first call removes the entries that have expired, which
// only one that is named with a [Digest] does.
func Cache(shelf, entry string, below ...string) (string, error) {
	root := os.Getenv("STAGEHAND_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; set STAGEHAND_CACHE to a folder for Stagehand's cache", err)
		}
		root = filepath.Join(user, "stagehand")
	}
	path, err := filepath.Abs(filepath.Join(root, shelf, entry))
	_ = os.Chtimes(path, time.Time{}, time.Now()) // It may not exist yet.
	once, _ := pruned.LoadOrStore(root, new(sync.Once))
	once.(*sync.Once).Do(func() { prune(root) })
	return filepath.Join(path, filepath.Join(below...)), err
}

// prune is a courtesy, so it reports no errors.
func prune(root string) {
	for _, shelf := range shelves {
		entries, _ := os.ReadDir(filepath.Join(root, shelf))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && ownEntry.MatchString(entry.Name()) && time.Since(info.ModTime()) > shelfLife {
				os.RemoveAll(filepath.Join(root, shelf, entry.Name()))
			}
		}
	}
}
