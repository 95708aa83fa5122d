package overlay

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/cover"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// format is part of every cache key. Raise it when the rewriter's output changes.
const format = 3

// An Overlay replaces some of a project's files for one run.
type Overlay struct {
	// Archive is the zip file for the engine to mount, or "" if no file changes.
	Archive string
	// Shims names the agent's scripts that the rewritten files use.
	Shims []string
	// Rules are the rewriting, which also suits a test's expressions.
	Rules gdscript.Rules
	// HooksDrawing is true if the game may listen for the start of a draw.
	HooksDrawing bool
	// Counted lists the scripts that have counters, in their order, and Counters is how many.
	Counted  []cover.Script
	Counters int
}

// facts is what is remembered of one file.
type facts struct {
	// Digest is that of the rewritten file, or "" if it needs no rewriting.
	Digest       string
	Shims        []string
	HooksDrawing bool
}

// Build returns the overlay for the project in dir. It reads only the files that
// changed since the last build, and names the archive by its content. With count,
// the scripts also count the lines that they run.
func Build(dir string, list []projectfs.File, agent string, count bool) (Overlay, error) {
	list = slices.DeleteFunc(slices.Clone(list), func(f projectfs.File) bool {
		isAddon := strings.HasPrefix(f.Path, addonFolder) && f.Path != addonAutoload
		return isAddon || f.Ext() != ".gd" && f.Ext() != ".tscn" && f.Ext() != ".tres"
	})
	rules, learned, err := survey(dir, list, agent)
	if err != nil {
		return Overlay{}, err
	}
	var counted counting
	if count {
		if counted, err = planCounting(dir, list, agent); err != nil {
			return Overlay{}, err
		}
	}
	o := Overlay{Rules: rules, Counted: counted.scripts, Counters: counted.total}
	var changed []projectfs.File
	var content bytes.Buffer
	for _, script := range counted.scripts {
		o.Shims = []string{coverShim}
		fmt.Fprintln(&content, format, counted.shim, script.Path, script.Digest)
	}
	for i, f := range learned {
		o.HooksDrawing = o.HooksDrawing || f.HooksDrawing
		if _, isCounted := counted.first[list[i].Path]; isCounted || f.Digest != "" {
			changed, o.Shims = append(changed, list[i]), append(o.Shims, f.Shims...)
			fmt.Fprintln(&content, list[i].Path, f.Digest)
		}
	}
	lulled := slices.ContainsFunc(changed, func(f projectfs.File) bool { return f.Path == addonAutoload })
	if !lulled && !slices.ContainsFunc(o.Shims, func(shim string) bool { return shim != filesShim }) {
		o.Shims = nil
		return o, nil
	}
	// An expression in a test may use the files shim too.
	o.Shims = slices.Compact(slices.Sorted(slices.Values(append(o.Shims, filesShim))))
	if o.Archive, err = files.Cache("overlays", files.Digest(content.Bytes())+".zip"); err != nil {
		return o, err
	}
	if _, err := os.Stat(o.Archive); err == nil {
		return o, nil
	}
	return o, writeArchive(o.Archive, dir, changed, func(file projectfs.File, source string) string {
		return rewrite(rules, file, counted.apply(file, source))
	})
}

// survey returns the rules that suit a project, and what they make of each of its files.
func survey(dir string, list []projectfs.File, agent string) (gdscript.Rules, []facts, error) {
	methods := slices.Sorted(maps.Keys(methodTypes))
	declared, err := projectfs.Memo(dir, "methods-"+files.Digest(fmt.Sprint(format, methods)), list, func(_ projectfs.File, data []byte) []string {
		return gdscript.Declared(string(data), methods)
	})
	if err != nil {
		return gdscript.Rules{}, nil, err
	}
	rules := rulesFor(agent, slices.Concat(declared...))
	shims := append(slices.Sorted(maps.Keys(redirects)), generatorShim)
	memo := "scripts-" + files.Digest(fmt.Sprint(format, rules))
	learned, err := projectfs.Memo(dir, memo, list, func(file projectfs.File, data []byte) (f facts) {
		source := string(data)
		f.HooksDrawing = strings.Contains(source, "frame_pre_draw") || strings.Contains(source, "request_frame_drawn_callback")
		if rewritten := rewrite(rules, file, source); rewritten != source {
			f.Digest = files.Digest(rewritten)
			f.Shims = slices.DeleteFunc(slices.Clone(shims), func(shim string) bool {
				return !strings.Contains(rewritten, shimPath(shim))
			})
		}
		return f
	})
	return rules, learned, err
}

func rewrite(rules gdscript.Rules, file projectfs.File, source string) string {
	if file.Path == addonAutoload {
		return lull(source)
	}
	if file.Ext() == ".gd" {
		return rules.Rewrite(source)
	}
	return rules.RewriteScene(source)
}

func writeArchive(path, dir string, list []projectfs.File, change func(projectfs.File, string) string) error {
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	for _, file := range list {
		source, err := os.ReadFile(filepath.Join(dir, file.Path))
		if err != nil {
			return err
		}
		entry, err := zipper.CreateHeader(&zip.FileHeader{Name: file.Path, Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := entry.Write([]byte(change(file, string(source)))); err != nil {
			return err
		}
	}
	if err := zipper.Close(); err != nil {
		return err
	}
	return files.Write(path, archive.Bytes())
}
