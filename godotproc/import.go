package godotproc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// indexFiles are the lists that an import builds and a game reads at its start.
var indexFiles = []string{"uid_cache.bin", "global_script_class_cache.cfg", "extension_list.cfg"}

// Import readies the project to be run by e. It runs the engine's importer only
// if something that it depends on has changed, and takes turns with other
// processes. No other import starts until release is called, which the caller
// does once its game has started.
//
// In the project it writes the .godot folder, which it hides from git, and the
// files that Godot needs beside an asset that was never imported.
func (e *Engine) Import(ctx context.Context, p *Project) (release func(), err error) {
	if err := e.checkCSharp(p); err != nil {
		return nil, err
	}
	signature, err := p.signature()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(p.dataDir()); signature == "" && err != nil {
		return func() {}, nil
	}
	if !p.writable() {
		if err := p.moveToMirror(ctx); err != nil {
			return nil, fmt.Errorf("mirror the read-only project: %w", err)
		}
	}
	lock := flock.New(p.lockPath())
	release = func() { lock.Close() }
	if _, err := lock.TryRLockContext(ctx, files.LockPoll); err != nil {
		return nil, err
	}
	if e.stamp(p, signature) == p.storedStamp() {
		return release, nil
	}
	release()
	// The importer keeps its exclusive lock through its own start, since flock
	// cannot trade it for a shared one in one step on every system.
	if _, err := lock.TryLockContext(ctx, files.LockPoll); err != nil {
		return nil, err
	}
	imported, err := e.importIfStale(ctx, p)
	if err == nil && !imported {
		release()
		_, err = lock.TryRLockContext(ctx, files.LockPoll)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// stamp is what the data folder holds while its last import is still good.
func (e *Engine) stamp(p *Project, signature string) string {
	return fmt.Sprintln(e.Version, signature, p.cacheSignature())
}

func (p *Project) lockPath() string { return filepath.Join(p.dataDir(), "stagehand.lock") }

func (p *Project) stampPath() string { return filepath.Join(p.dataDir(), "stagehand.stamp") }

func (p *Project) storedStamp() string {
	stored, _ := os.ReadFile(p.stampPath()) // Missing means stale.
	return string(stored)
}

// rescan lists the files anew, and returns the stamp that they call for.
func (e *Engine) rescan(p *Project) (stamp string, err error) {
	if p.Files, err = projectfs.Scan(p.Dir); err != nil {
		return "", err
	}
	signature, err := p.signature()
	return e.stamp(p, signature), err
}

func (e *Engine) importIfStale(ctx context.Context, p *Project) (imported bool, err error) {
	stamp, err := e.rescan(p) // Another process may just have imported.
	stored := p.storedStamp()
	if err != nil || stamp == stored {
		return false, err
	}
	doomed := []string{p.stampPath()}
	if !strings.Contains(stored, p.cacheSignature()) {
		// Without its lists, Godot checks every imported file against its checksum.
		entries, _ := os.ReadDir(filepath.Join(p.dataDir(), "editor"))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "filesystem_") {
				doomed = append(doomed, filepath.Join(p.dataDir(), "editor", entry.Name()))
			}
		}
		for _, name := range indexFiles {
			doomed = append(doomed, filepath.Join(p.dataDir(), name))
		}
	}
	for _, path := range doomed {
		if err := os.RemoveAll(path); err != nil {
			return false, err
		}
	}
	if err := e.runImporter(ctx, p); err != nil {
		return false, err
	}
	if stamp, err = e.rescan(p); err != nil {
		return false, err
	}
	return true, files.Write(p.stampPath(), []byte(stamp))
}

func (e *Engine) runImporter(ctx context.Context, p *Project) error {
	home, err := NewHome()
	if err != nil {
		return err
	}
	defer home.Close()
	settingsPath := filepath.Join(p.Dir, "project.godot")
	settings, err := os.ReadFile(settingsPath)
	if err != nil {
		return err
	}
	cmd := exec.Command(e.Path, "--headless", "--path", p.Dir, "--import")
	cmd.Env = append(os.Environ(), home.environment()...)
	// What it prints is no verdict: a first import complains about files that it
	// has yet to write, and real faults show when the game loads them.
	output, err := run(ctx, cmd)
	if err != nil {
		err = fmt.Errorf("importing %s failed: %w%s", p.Dir, err, quoteTail(output))
	}
	// Only a plugin has the importer write the settings, as by removing its autoload at the end.
	// That cannot be told from a person's edit, so what is taken back is kept.
	if now, _ := os.ReadFile(settingsPath); !bytes.Equal(now, settings) && p.hasPlugins() {
		err = errors.Join(err, files.Write(filepath.Join(p.dataDir(), "project.godot.replaced"), now), files.Write(settingsPath, settings))
	}
	return errors.Join(err, p.removeNewUIDFiles())
}

// removeNewUIDFiles takes back the .uid files that the importer put beside
// scripts that had none. A game does not read them.
func (p *Project) removeNewUIDFiles() error {
	now, err := projectfs.Scan(p.Dir)
	for _, path := range projectfs.NewUIDFiles(p.Files, now) {
		err = errors.Join(err, os.Remove(filepath.Join(p.Dir, path)))
	}
	return err
}

// writable makes the project's data folder, and reports whether that worked.
// It respects a folder without write permission even where root need not.
func (p *Project) writable() bool {
	if info, err := os.Stat(p.Dir); err != nil || !writableMode(info.Mode()) {
		return false
	}
	if files.Ensure(filepath.Join(p.dataDir(), ".gitignore"), []byte("*\n")) != nil {
		return false
	}
	lock, err := os.OpenFile(p.lockPath(), os.O_CREATE|os.O_WRONLY, 0o666)
	return err == nil && lock.Close() == nil
}
