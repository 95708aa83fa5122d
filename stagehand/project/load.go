package project

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

//go:embed load.gd
var loadScript string

// loadTime is how long the engine may be silent over one file before it counts as stuck.
const loadTime = 2 * time.Minute

// load has the engine load files, and goes on after one that ends it.
func (c *checker) load(ctx context.Context, project *godotproc.Project, list []string) error {
	var failed []Problem
	for len(list) > 0 {
		output, err := c.loadOnce(ctx, project, list)
		if err != nil {
			return err
		}
		parts := strings.Split(output, enginelog.Mark)
		if len(parts) == 1 {
			return fmt.Errorf("the engine ended or got stuck before it loaded any file, perhaps in an autoload; it printed:\n%s", lastOf(output, 2000))
		}
		for i, part := range parts[:min(len(parts), len(list)+1)] {
			res := settingsFile // What precedes the first mark is about the autoloads.
			if i > 0 {
				res = list[i-1]
			}
			failed = append(failed, c.sift(res, enginelog.Errors(part))...)
		}
		done := len(parts) - 1
		if done <= len(list) {
			c.add(list[done-1], 0, "the engine crashed or got stuck while it loaded this file")
		}
		list = list[min(done, len(list)):]
	}
	c.addUnexplained(failed)
	return nil
}

func (c *checker) loadOnce(ctx context.Context, project *godotproc.Project, list []string) (string, error) {
	home, err := godotproc.NewHome()
	if err != nil {
		return "", err
	}
	defer home.Close()
	script, names := filepath.Join(home.Dir, "load.gd"), filepath.Join(home.Dir, "list")
	for path, text := range map[string]string{script: loadScript, names: strings.Join(list, "\n")} {
		if err := files.Write(path, []byte(text)); err != nil {
			return "", err
		}
	}
	output := &transcript{silence: time.NewTimer(loadTime)}
	process, err := c.engine.Start(ctx, godotproc.Config{
		Project: project, Home: home, Display: godotproc.Headless, Output: output,
		Args: []string{"--xr-mode", "off", "--script", script}, Env: []string{"CHECK_LIST=" + names, "CHECK_MARK=" + enginelog.Mark},
	})
	if err != nil {
		return "", err
	}
	select {
	case <-process.Done():
	case <-output.silence.C:
	case <-ctx.Done():
	}
	process.Kill()
	return output.text.String(), context.Cause(ctx)
}

// A transcript keeps all that the engine prints, up to a bound, past which the engine counts as stuck.
type transcript struct {
	text    strings.Builder
	silence *time.Timer
}

func (t *transcript) Write(p []byte) (int, error) {
	if t.text.Len() > 64<<20 {
		t.silence.Reset(0)
		return len(p), nil
	}
	t.silence.Reset(loadTime)
	return t.text.Write(p)
}

var (
	// placeInText is how the loader of scenes and resources says where it stopped.
	placeInText = regexp.MustCompile(`^(res://.+?):(\d+) - (.*)|^(.*) \[Resource file (res://.+):(\d+)\]`)
	// echo matches an error that only says that something else has failed.
	echo = regexp.MustCompile(`Failed to compile depended scripts|^Failed (to load script|loading resource|to instantiate an autoload)|^Error loading resource|^it does not load|^Shader compilation failed|referenced non-existent resource`)
)

// problemOf returns an error as a problem, at the place that it names.
func problemOf(e enginelog.Entry) Problem {
	if m := placeInText.FindStringSubmatch(e.Text); m != nil {
		line, _ := strconv.Atoi(m[2] + m[6])
		return Problem{m[1] + m[5], line, m[3] + m[4]}
	}
	if strings.HasPrefix(e.File, scheme) {
		return Problem{e.File, e.Line, e.Text}
	}
	return Problem{Message: e.Text}
}

// sift reports the errors that came while res was loaded. It returns those that
// may only be the result of another's.
func (c *checker) sift(res string, entries []enginelog.Entry) (doubtful []Problem) {
	for _, e := range entries {
		p := problemOf(e)
		if file, id, builtIn := strings.Cut(p.File, "::"); builtIn {
			if d := c.parsed(file); d != nil && d.subs[id] != nil && d.subs[id].Props.Find("script/source") != nil {
				p.File, p.Line = file, d.subs[id].Props.Find("script/source").Line+p.Line-1
			}
		}
		switch {
		case p.File == "" && e.File == "" && e.Line > 0 && extension(res) == ".gdshader":
			c.problems = append(c.problems, Problem{res, e.Line, p.Message})
		case p.File == "" || echo.MatchString(p.Message):
			if p.File == "" {
				p.File = res
			}
			doubtful = append(doubtful, p)
		case !c.flawed[p.File] || e.Script:
			c.problems = append(c.problems, p)
		}
	}
	return doubtful
}

// addUnexplained reports the first error of each file that failed, unless it or
// something that it uses has a problem which says more.
func (c *checker) addUnexplained(failed []Problem) {
	explained := map[string]bool{}
	for _, p := range c.problems {
		explained[p.File] = explained[p.File] || p.Line > 0
	}
	for _, p := range failed {
		uses := func(other Problem) bool {
			return strings.Contains(p.Message, other.File) || c.dependsOn(p.File, other.File, map[string]bool{})
		}
		if !explained[p.File] && !(echo.MatchString(p.Message) && extension(p.File) == ".gd" && len(c.problems) > 0) && !slices.ContainsFunc(c.problems, uses) {
			explained[p.File], c.problems = true, append(c.problems, p)
		}
	}
}
