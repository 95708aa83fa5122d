package godotproc

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const homePrefix = "stagehand-home-"

// A Home is a temporary folder that stands in for the user's own, so that a
// game's user:// is private.
type Home struct {
	// Dir is the folder.
	Dir string
	// Shared leaves user:// where the player has it.
	Shared bool
	// lock is held while the home is in use, which tells it from a stale one.
	lock *flock.Flock
	// dismiss ends the process that [Home.RemoveAtExit] has started.
	dismiss func()
}

// NewHome makes an empty home. It also removes the homes of processes that were
// killed.
func NewHome() (*Home, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	sweepHomes(temp)
	h := homeAt(filepath.Join(temp, homePrefix+rand.Text()[:12]))
	if err := h.lock.Lock(); err != nil {
		return nil, err
	}
	if err := errors.Join(os.Mkdir(h.Dir, 0o700), h.furnish()); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func homeAt(dir string) *Home { return &Home{Dir: dir, lock: flock.New(dir + ".lock")} }

// Close removes the home. The games that used it must have ended.
func (h *Home) Close() error {
	if h.dismiss != nil {
		defer h.dismiss()
	}
	err := errors.Join(os.RemoveAll(h.Dir), h.lock.Close())
	os.Remove(h.lock.Path()) // A sweep may have been first.
	return err
}

func sweepHomes(temp string) {
	entries, _ := os.ReadDir(temp) // Sweeping is a courtesy; it never stops a launch.
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), ".lock")
		info, err := entry.Info()
		if !isLock || !strings.HasPrefix(name, homePrefix) || err != nil {
			continue
		}
		h := homeAt(filepath.Join(temp, name))
		// A new home's lock file exists for a moment before it is held.
		if _, err := os.Lstat(h.Dir); err != nil && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		if held, _ := h.lock.TryLock(); held {
			h.Close()
		}
	}
}

// What the engine replaces with "-" in a game's name, and in a custom path for its user://.
var (
	unsafeInName = regexp.MustCompile(`[:*?"<>|/\\]`)
	unsafeInPath = regexp.MustCompile(`[:*?"<>|]|\.\.`)
)

// UserDir returns the folder that user:// stands for when p runs in h.
func (h *Home) UserDir(p *Project) string {
	safe := func(setting string, unsafe *regexp.Regexp) string {
		return strings.TrimRight(unsafe.ReplaceAllString(strings.TrimSpace(setting), "-"), ".")
	}
	data := h.dataDir()
	if h.Shared {
		data = playersDataDir()
	}
	name := strings.TrimSpace(p.Setting("application/config/name"))
	name = cmp.Or(map[string]string{".": "dot", "..": "twodots"}[name], safe(name, unsafeInName))
	if name != "" && p.Setting("application/config/use_custom_user_dir") == "true" {
		custom := strings.ReplaceAll(p.Setting("application/config/custom_user_dir_name"), `\`, "/")
		return filepath.Join(data, cmp.Or(safe(custom, unsafeInPath), name))
	}
	return filepath.Join(data, godotFolder, "app_userdata", cmp.Or(name, "[unnamed project]"))
}

func playersDataDir() string {
	if runtime.GOOS != "linux" {
		dir, _ := os.UserConfigDir() // Without one, the engine has no user:// either.
		return dir
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(os.Getenv("HOME"), ".local", "share")
}

// variables returns the environment of a game in h. The first of a system's
// variables is the one that moves user://.
func (h *Home) variables() []string {
	if h.Shared {
		return h.environment()[1:]
	}
	return h.environment()
}
