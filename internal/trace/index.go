package trace

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// An Entry is one line of a run's index.
type Entry struct {
	Package, Test string
	// Status is "failed", "passed", or what happened to a golden.
	Status  string
	Summary string
	Links   []Link
}

// A Link leads to a file. Its path is relative to the index once it is stored.
type Link struct{ Label, Path string }

// Href returns the link's address.
func (l Link) Href() string { return (&url.URL{Path: filepath.ToSlash(l.Path)}).String() }

// IsPicture reports whether the index can show the file itself.
func (l Link) IsPicture() bool { return strings.HasSuffix(l.Path, ".png") }

// The packages of one go test are separate processes, so they share the index
// through this file.
type indexState struct {
	// Run is the process that started the tests.
	Run     int
	Entries []Entry
}

const indexStateFile = ".index.json"

// AddToIndex adds an entry to the index page in dir.
func AddToIndex(dir string, entry Entry) error {
	entry.Links = slices.Clone(entry.Links)
	for i, link := range entry.Links {
		if relative, err := filepath.Rel(dir, link.Path); err == nil {
			entry.Links[i].Path = relative
		}
	}
	return changeIndex(dir, func(entries []Entry) []Entry {
		// A test with several games is listed once.
		i := slices.IndexFunc(entries, func(e Entry) bool {
			return e.Package == entry.Package && e.Test == entry.Test && e.Status == "failed" && entry.Status == "failed"
		})
		if i < 0 {
			return append(entries, entry)
		}
		entries[i].Summary += entry.Summary
		entries[i].Links = append(entries[i].Links, entry.Links...)
		return entries
	})
}

// ResetIndex removes what a package's earlier run left in the index, if there is one.
func ResetIndex(dir, pkg string) error {
	if _, err := os.Stat(filepath.Join(dir, indexStateFile)); err != nil {
		return nil
	}
	return changeIndex(dir, func(entries []Entry) []Entry {
		return slices.DeleteFunc(entries, func(e Entry) bool { return e.Package == pkg })
	})
}

func changeIndex(dir string, change func([]Entry) []Entry) error {
	path := filepath.Join(dir, indexStateFile)
	unlock, err := files.Lock(context.Background(), path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	var state indexState
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &state) != nil || state.Run != os.Getppid() {
		state = indexState{Run: os.Getppid()}
	}
	state.Entries = change(state.Entries)
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	if err := files.Write(path, data); err != nil {
		return err
	}
	sections := []struct {
		Title   string
		Entries []Entry
	}{{Title: "Failed tests"}, {Title: "Changed goldens"}, {Title: "Other traces"}}
	for _, entry := range state.Entries {
		section := &sections[1]
		switch entry.Status {
		case "failed":
			section = &sections[0]
		case "passed":
			section = &sections[2]
		}
		section.Entries = append(section.Entries, entry)
	}
	return writePage(filepath.Join(dir, "index.html"), "index", sections)
}
