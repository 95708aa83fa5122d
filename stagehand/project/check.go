package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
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

// need reports a file that is named and missing.
func (c *checker) need(file string, line int, res string) bool {
	if strings.HasPrefix(res, "uid://") && len(c.paths(".scn", ".res")) == 0 { // A binary file's UID is not known.
		c.add(file, line, "no file has the UID %s", res)
	} else if strings.HasPrefix(res, scheme) && !c.has(res) && !c.has(res+".remap") {
		c.add(file, line, "%s is missing", res)
	} else {
		return true
	}
	return false
}

// settings checks the files that the engine loads for project.godot.
func (c *checker) settings(file *gdtext.File) {
	loaded := []string{"application/run/main_scene", "application/config/icon", "application/boot_splash/image", "gui/theme/custom", "gui/theme/custom_font",
		"display/mouse_cursor/custom_image", "rendering/environment/defaults/default_environment", "internationalization/locale/translations", "editor_plugins/enabled"}
	for name, e := range file.Settings() {
		if slices.Contains(loaded, name) || strings.HasPrefix(name, "autoload/") {
			for _, res := range append(texts(e.Value), gdtext.Unquote(e.Value)) {
				if res = strings.TrimPrefix(res, "*"); strings.HasPrefix(res, scheme) || strings.HasPrefix(res, "uid://") {
					c.need(settingsFile, e.Line, c.located(settingsFile, res))
				}
			}
		}
	}
}

// text finds what the engine would stop at the first of, or would not notice until the game runs.
func (c *checker) text(res string) {
	if o := c.outline(res); o != nil {
		for _, mention := range o.Loads {
			if strings.Contains(mention.Path, "://") {
				c.need(res, mention.Line, c.located(res, mention.Path))
			}
		}
	}
	if !slices.Contains(textResources, extension(res)) {
		return
	}
	d := c.parsed(res)
	if d == nil {
		_, err := parseDocument(c.consult(res))
		c.addError(res, cmp.Or(err, ErrChanged.at(res, 0, "it changed during the check")))
		return
	}
	if d.hasBOM() {
		c.addError(res, ErrSyntax.at(res, 1, bomProblem))
	}
	for _, s := range d.Sections {
		d.references(s, func(resource *gdtext.Section, id string, line int) {
			if resource == nil {
				c.addError(res, ErrSyntax.at(res, line, "the file has no resource with the id %q", id))
			}
		})
		switch class := s.Attrs.Text("type"); {
		case s.Tag == extTag:
			c.flawed[res] = !c.need(res, s.Line, c.file(d, s)) || c.flawed[res]
		case s.Tag == subTag || s.Tag == "resource":
			c.values(stack{layers: []layer{{d, s}}})
		case s.Tag == "connection":
			c.connection(d, s)
		case s.Tag == "node" && class != "" && !c.classes.Is(class, "Node") && len(c.paths(".gdextension")) == 0:
			c.add(res, s.Line, "there is no node class %s", class)
		}
	}
	for _, n := range d.nodes {
		c.node(d, n)
	}
}

func (c *checker) node(d *document, n node) {
	k := c.stack(d, n.path)
	c.values(k)
	if parent := path.Dir(n.path); n.path != "." && !c.stack(d, parent).exists() {
		if n.Attrs.Find("parent_id_path") == nil { // With that, Godot may still find it.
			c.add(d.path, n.Line, "the parent %q of %s does not exist", parent, path.Base(n.path))
		}
	} else if !k.exists() && (isInstance(n.Section) || n.Attrs.Find("unique_id") == nil || !c.hasID(d, n)) {
		c.add(d.path, n.Line, "%s overrides a node that does not exist, or instances itself", n.path)
	}
	if script := n.Props.Find("script"); script != nil {
		if sh := c.shapeOf(k); c.known(sh) && sh.base() != "" && !c.classes.Is(sh.class, sh.base()) {
			c.add(d.path, script.Line, "%s extends %s, so it cannot be the script of a %s", sh.scripts[0].file, sh.base(), sh.class)
		}
	}
}

// hasID reports whether the scene that an override is for has a node with its unique_id, by which Godot finds that.
func (c *checker) hasID(d *document, n node) bool {
	inner := c.parsed(c.instanced(d, d.byPath[d.maker(n.path)]))
	return inner != nil && slices.ContainsFunc(inner.nodes, func(other node) bool { return other.Attrs.Get("unique_id") == n.Attrs.Get("unique_id") })
}

func (c *checker) connection(d *document, s *gdtext.Section) {
	link := readConnection(s)
	for _, end := range []string{link.From, link.To} {
		if end = path.Clean(end); within(end, ".") && !path.IsAbs(end) && !c.stack(d, end).exists() {
			c.add(d.path, s.Line, "the connection's node %q does not exist", end)
		}
	}
	noSignal, noMethod := c.judge(d, link)
	if problem := cmp.Or(noSignal, noMethod, c.miscount(d, s)); problem != "" {
		c.add(d.path, s.Line, "%s", problem)
	}
}
