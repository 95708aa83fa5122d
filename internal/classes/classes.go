// Package classes asks the engine for its classes and their reference, and keeps
// the answers in the cache.
package classes

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

//go:embed dump.gd
var dumpScript string

// A List is what an engine knows. It is shared, and must not be changed.
type List struct {
	Classes map[string]*Class
	// Settings are the project settings that the engine defines.
	Settings []Property
}

// A Class has the members that it adds to those of its parent.
type Class struct {
	Parent           string
	Concrete         bool
	Properties       []Property
	Signals, Methods []string
	// Emits gives the number of each signal's arguments.
	Emits map[string]int
	// Takes gives the least and the most arguments of each method, with -1 for no limit.
	Takes map[string][2]int
}

// A Property is one that a file can set.
type Property struct {
	// Type is a type such as "Vector2", "Object" or "Array", or "" for any.
	Name, Type string
	// Of is the type of an array's elements, or the classes that an object may have, with commas between them.
	Of string
	// Choices names the values of an enum, as in "Left,Right:5".
	Choices string
	// Min and Max are set where the engine has been seen not to take a number beyond them.
	Min, Max *float64
}

// Lineage lists a class and its ancestors, the class first.
func (l *List) Lineage(class string) (names []string) {
	for ; l.Classes[class] != nil; class = l.Classes[class].Parent {
		names = append(names, class)
	}
	return names
}

// Is reports whether class is one of bases, or inherits from one.
func (l *List) Is(class string, bases ...string) bool {
	for ; l.Classes[class] != nil; class = l.Classes[class].Parent {
		if slices.Contains(bases, class) {
			return true
		}
	}
	return false
}

// Load returns the classes of an engine.
func Load(ctx context.Context, e *godotproc.Engine) (*List, error) {
	return cached[List](ctx, e, "classes.json", "--script", "res://dump.gd")
}

var loaded sync.Map // A file of the cache, to what it holds.

// cached returns the JSON file that the engine writes when it is run with args.
func cached[T any](ctx context.Context, e *godotproc.Engine, name string, args ...string) (*T, error) {
	path, err := files.Cache("classes", files.Digest(e.Version+e.Path+dumpScript), name)
	if err != nil {
		return nil, err
	}
	if known, ok := loaded.Load(path); ok {
		return known.(*T), nil
	}
	result := new(T)
	if data, _ := os.ReadFile(path); json.Unmarshal(data, result) != nil { // It is missing or damaged.
		if data, err = ask(ctx, e, name, args); err == nil {
			result = new(T)
			err = json.Unmarshal(data, result)
		}
		if err != nil {
			return nil, fmt.Errorf("ask %s for its classes: %w", e.Path, err)
		}
		if err := files.Write(path, data); err != nil {
			return nil, err
		}
	}
	loaded.Store(path, result)
	return result, nil
}

// ask runs the engine in an empty project, and returns a file that it leaves there.
func ask(ctx context.Context, e *godotproc.Engine, name string, args []string) ([]byte, error) {
	home, err := godotproc.NewHome()
	if err != nil {
		return nil, err
	}
	defer home.Close()
	dir := filepath.Join(home.Dir, "empty")
	for file, text := range map[string]string{"project.godot": "config_version=5\n", "dump.gd": dumpScript} {
		if err := files.Write(filepath.Join(dir, file), []byte(text)); err != nil {
			return nil, err
		}
	}
	project, err := godotproc.OpenProject(dir)
	if err != nil {
		return nil, err
	}
	process, err := e.Start(ctx, godotproc.Config{Project: project, Home: home, Display: godotproc.Headless, Args: append(args, "--quit")})
	if err != nil {
		return nil, err
	}
	defer process.Kill()
	select {
	case <-process.Done():
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, fmt.Errorf("it wrote no %s, and printed:\n%.2000s", name, process.Output())
	}
	return data, nil
}
