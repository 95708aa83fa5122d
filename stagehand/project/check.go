package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// Check fails the test with every problem that [Project.Check] finds in the
// project in dir. go test runs it again when any file of the project changes.
func Check(t testing.TB, dir string) {
	t.Helper()
	ctx, cancel := bridge.BeforeDeadline(t)
	defer cancel()
	// Looking at the files by these paths is what tells go test of them.
	_, _ = projectfs.Scan(projectfs.Trackable(projectfs.Folder(dir)))
	if engine, err := godotproc.FindEngine(ctx, ""); err == nil {
		_, _ = os.Stat(projectfs.Trackable(engine.Path))
	}
	var report Report
	p, err := Open(dir)
	if err == nil {
		report, err = p.Check(ctx)
	}
	if err != nil {
		t.Fatalf("project.Check(%q): %v", dir, err)
	} else if len(report.Problems) > 0 {
		var list strings.Builder
		for _, problem := range report.Problems {
			fmt.Fprintf(&list, "\n    %s", problem)
		}
		t.Errorf("project.Check(%q) found problems:%s", dir, &list)
	}
}

// A Report is the result of a check.
type Report struct {
	// Files is how many scripts, shaders, scenes and resources were checked.
	Files int `json:"files"`
	// Problems are ordered by file and line.
	Problems []Problem `json:"problems"`
}

// Check finds the scripts and shaders that do not parse, the scenes and resources
// that do not load, and the files, classes, parents, signals and methods that they
// name and that are missing, and values and connections that do not fit. It imports the project,
// as a launch does. Of the game's code, only initializers run: the _init of autoloads and resources, and static ones.
func (p *Project) Check(ctx context.Context) (Report, error) {
	c := &checker{survey: p.survey(), flawed: map[string]bool{}}
	listing, err := p.list(func(string) bool { return true })
	if err == nil {
		err = c.askEngine(ctx)
	}
	if err != nil {
		return Report{}, err
	}
	files := slices.DeleteFunc(slices.Concat(listing.Scripts, listing.Resources, listing.Scenes), func(res string) bool { return extension(res) == ".cs" })
	if err := c.all(ctx, files); err != nil {
		return Report{}, err
	}
	slices.SortFunc(c.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return Report{len(files), append([]Problem{}, slices.Compact(c.problems)...)}, nil
}

// A checker gathers the problems of one check: from the text of the files (flaws.go), and from the engine (load.go).
type checker struct {
	*survey
	problems []Problem
	// flawed holds the files that are known not to load, of which the engine has nothing to add.
	flawed map[string]bool
}

func (c *checker) all(ctx context.Context, files []string) error {
	_, settings, err := c.readSettings()
	if err != nil { // The engine would not start.
		c.addError(settingsFile, err)
		return nil
	}
	imported, err := godotproc.OpenProject(c.dir)
	if err != nil {
		return err
	}
	release, err := c.engine.Import(ctx, imported)
	if err != nil {
		return err
	}
	defer release()
	c.Project = &Project{imported.Dir} // That has the files that an import makes, such as translations.
	c.settings(settings)
	for _, res := range files {
		c.text(res)
	}
	return c.load(ctx, imported, files)
}

func (c *checker) add(file string, line int, format string, args ...any) {
	c.problems = append(c.problems, Problem{file, line, fmt.Sprintf(format, args...)})
}

func (c *checker) addError(file string, err error) {
	problem := Problem{File: file, Message: err.Error()}
	if own, ok := errors.AsType[*Error](err); ok {
		problem = own.Problem
	}
	c.problems, c.flawed[file] = append(c.problems, problem), true
}
