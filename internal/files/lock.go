package files

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockPoll is how often a lock that another process holds is tried again.
const LockPoll = 10 * time.Millisecond

// Lock waits until nobody else, in any process, holds the lock file at path. It
// makes the folders that lead to it. The caller has the lock until it calls unlock.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, LockPoll); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// LockNamed is [Lock] for a lock file in the cache.
func LockNamed(ctx context.Context, name string) (unlock func(), err error) {
	path, err := Cache("locks", name)
	if err != nil {
		return nil, err
	}
	return Lock(ctx, path)
}
