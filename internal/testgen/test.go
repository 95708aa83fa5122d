// Package testgen writes Go tests: a first one for a project, and one for a
// person's recorded play. It runs each test's steps before it writes them.
package testgen

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/scanner"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// DefaultDir is the folder of a project in which its tests go.
const DefaultDir = "stagehand_tests"

// A Test is one that is to be written.
type Test struct {
	// Project is the game's folder, and Dir that of the Go package.
	Project, Dir string
	// Name follows "Test" in the name of the function.
	Name string
	// Args are the game's user arguments.
	Args []string
	// Say is told of the progress.
	Say func(format string, args ...any)

	options []option
	// hasErrors is true if the options allow errors.
	hasErrors bool
}

// An option is one of Launch, with its code.
type option struct {
	code string
	stagehand.Option
}

func (t *Test) with(given stagehand.Option, name string, args ...any) {
	t.options = append(t.options, option{"stagehand." + name + "(" + list(args) + ")", given})
}

func anys(texts []string) (all []any) {
	for _, text := range texts {
		all = append(all, text)
	}
	return all
}

// allow lets the game raise the errors that it has been seen to.
func (t *Test) allow(raised []stagehand.LogEntry) {
	var patterns []string
	for _, e := range raised {
		// Instance ids and temporary folders differ from run to run.
		line, _, _ := strings.Cut(e.Text, "\n")
		pattern := regexp.MustCompile(`-?\d{6,}|stagehand-home-\w+`).ReplaceAllLiteralString(regexp.QuoteMeta(line), `\S+`)
		if !slices.Contains(patterns, pattern) {
			t.Say("The game raised an error, which the test allows until you fix it: %s:%d: %s", e.File, e.Line, line)
			patterns = append(patterns, pattern)
		}
	}
	if t.hasErrors = len(patterns) > 0; t.hasErrors {
		t.with(stagehand.AllowErrors(patterns...), "AllowErrors", anys(patterns)...)
	}
}

func (t *Test) stem() string { return strings.ToLower(t.Name) }

// File returns the path of the test's source.
func (t *Test) File() string { return filepath.Join(t.Dir, t.stem()+"_test.go") }

// Recording returns the path at which the test's play is kept.
func (t *Test) Recording() string { return filepath.Join(t.Dir, t.recordingPath()) }

func (t *Test) recordingPath() string { return path.Join("testdata", t.stem()+".json") }
func (t *Test) partsDir() string      { return path.Join("testdata", t.stem()) }
func (t *Test) goldenDir() string     { return path.Join("testdata", "golden", "Test"+t.Name) }

// ErrExists means that writing a test would replace something.
var ErrExists = errors.New("already exists")

var goodName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,63}$`)

// Check says why the test cannot be written. With replace, its own files may exist.
func (t *Test) Check(replace bool) error {
	if !goodName.MatchString(t.Name) || t.Name == "Main" || t.Name == "Golden" {
		return fmt.Errorf("%q is not a name for a test: use letters and digits, starting with a capital, as in FirstRound, and not Main or Golden", t.Name)
	}
	for _, file := range []string{t.File(), t.Recording(), filepath.Join(t.Dir, t.partsDir()), filepath.Join(t.Dir, t.goldenDir())} {
		if _, err := os.Stat(file); err == nil && !replace {
			return fmt.Errorf("%s %w", file, ErrExists)
		}
	}
	for file, parsed := range t.neighbours() {
		for _, declaration := range parsed.Decls {
			if f, isFunc := declaration.(*ast.FuncDecl); isFunc && f.Name.Name == "Test"+t.Name && file != t.File() {
				return fmt.Errorf("the function Test%s %w in %s", t.Name, ErrExists, file)
			}
		}
	}
	return nil
}

// neighbours returns the Go files in the test's folder.
func (t *Test) neighbours() map[string]*ast.File {
	parsed := map[string]*ast.File{}
	entries, _ := os.ReadDir(t.Dir) // It may not exist yet.
	for _, entry := range entries {
		if name := filepath.Join(t.Dir, entry.Name()); filepath.Ext(name) == ".go" {
			if file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution); err == nil {
				parsed[name] = file
			}
		}
	}
	return parsed
}

// MakeDir makes the test's folder, hidden from Godot. One that exists is left
// as it is, since it may hold scripts of the game.
func (t *Test) MakeDir() error {
	for _, dir := range []string{t.Dir, filepath.Join(t.Dir, "testdata")} {
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			return files.Write(filepath.Join(dir, ".gdignore"), nil)
		}
	}
	return nil
}

// play runs steps in a new game, as the test will.
func (t *Test) play(ctx context.Context, steps func(*stagehand.Game), more ...stagehand.Option) (err error) {
	var opts []stagehand.Option
	for _, o := range t.options {
		opts = append(opts, o.Option)
	}
	game, err := stagehand.Start(ctx, t.Project, append(opts, more...)...)
	if err != nil {
		return err
	}
	defer func() {
		if value := recover(); value != nil {
			failed, isOurs := value.(mismatch)
			if !isOurs {
				panic(value)
			}
			err = failed.error
		}
		err = errors.Join(err, game.Close())
	}()
	return game.Try(ctx, steps)
}

// write writes the source. about is the function's comment, after its name.
func (t *Test) write(about string, steps []step) error {
	project, err := relative(t.Dir, t.Project)
	if err != nil {
		return err
	}
	launch := "game := stagehand.Launch(t, " + literal(project)
	for _, o := range t.options {
		launch += ", " + o.code
	}
	if t.hasErrors {
		launch = "// The game raised the errors that are allowed here. Once they are fixed, take AllowErrors out.\n" + launch
	}
	body := fmt.Sprintf("// Test%s %s\nfunc Test%[1]s(t *testing.T) {\nt.Parallel()\n%[3]s)\n\n%s}\n", t.Name, about, launch, codeOf(steps))
	imports := `"testing"`
	if UsesTime(body) {
		imports += "\n" + `"time"`
	}
	source, err := format.Source(fmt.Appendf(nil, "package %s\n\nimport (\n%s\n\n%q\n)\n\n%s", t.Package(), imports, library+"/stagehand", body))
	if err != nil {
		return err
	}
	return files.Write(t.File(), source)
}

// UsesTime reports whether Go code needs package time. It goes by the tokens, as
// a text of the game may hold the same letters.
func UsesTime(code string) bool {
	var tokens scanner.Scanner
	tokens.Init(strings.NewReader(code))
	for tokens.Scan() != scanner.EOF {
		if tokens.TokenText() == "time" {
			return true
		}
	}
	return false
}

// relative spells the way from one folder to another as a test would, or else gives the whole path.
func relative(from, to string) (string, error) {
	var paths [2]string
	for i, given := range []string{from, to} {
		absolute, err := filepath.Abs(given)
		if err == nil {
			paths[i], err = filepath.EvalSymlinks(absolute)
		}
		if err != nil {
			return "", err
		}
	}
	way, err := filepath.Rel(paths[0], paths[1])
	if err != nil {
		way = paths[1]
	}
	return filepath.ToSlash(way), nil
}
