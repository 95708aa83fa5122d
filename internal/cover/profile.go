// Package cover merges the line and function counts of many runs, and writes
// them as an lcov file, a table and a page.
package cover

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
)

// CountsFile holds the merge, with what lcov.info has no place for.
const CountsFile = "counts.json"

const version = 1

// A Script is a file and its counters.
type Script struct {
	// Path is below the project, with forward slashes.
	Path, Digest string
	Counters     []gdscript.Counter
}

// A Profile is the merge of the runs so far.
type Profile struct {
	Version int `json:"version"`
	// Files are keyed by absolute path.
	Files map[string]*File `json:"files"`
}

// A File has the counts of one script.
type File struct {
	Project string `json:"project"`
	// Digest tells whether the counts are of the script as it is now.
	Digest    string        `json:"digest"`
	Lines     map[int]int64 `json:"lines"`
	Functions []Function    `json:"functions"`
}

// A Function has the count of its calls.
type Function struct {
	Name  string `json:"name"`
	Line  int    `json:"line"`
	Calls int64  `json:"calls"`
}

// Load reads the merge in dir.
func Load(dir string) (*Profile, error) {
	data, err := os.ReadFile(filepath.Join(dir, CountsFile))
	if err != nil {
		return nil, err
	}
	p := &Profile{}
	if err := json.Unmarshal(data, p); err != nil || p.Version != version || p.Files == nil {
		return nil, fmt.Errorf("%s is not coverage of version %d; remove it to start afresh", filepath.Join(dir, CountsFile), version)
	}
	return p, nil
}

// Merge adds one run of a project to the merge in dir, and rewrites lcov.info.
// hits has the scripts' counters in order, or is empty if they were lost. The
// counts of a script that has changed or gone are dropped. Other processes may
// merge at the same time.
func Merge(dir, project string, scripts []Script, hits []int64) error {
	if err := files.Ensure(filepath.Join(dir, ".gdignore"), nil); err != nil {
		return err
	}
	unlock, err := files.Lock(context.Background(), filepath.Join(dir, ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	p, err := Load(dir)
	if errors.Is(err, fs.ErrNotExist) {
		p = &Profile{version, map[string]*File{}}
	} else if err != nil {
		return err
	}
	p.add(project, scripts, hits)
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return errors.Join(files.Write(filepath.Join(dir, CountsFile), data), files.Write(filepath.Join(dir, "lcov.info"), p.lcov()))
}

func (p *Profile) add(project string, scripts []Script, hits []int64) {
	old := maps.Clone(p.Files)
	maps.DeleteFunc(p.Files, func(_ string, f *File) bool { return f.Project == project })
	for _, script := range scripts {
		path := filepath.Join(project, script.Path)
		f := old[path]
		if f == nil || f.Digest != script.Digest {
			f = &File{Project: project, Digest: script.Digest, Lines: map[int]int64{}}
		}
		functions := 0
		for _, counter := range script.Counters {
			var n int64
			if len(hits) > 0 {
				n, hits = hits[0], hits[1:]
			}
			for _, line := range counter.Lines {
				f.Lines[line] += n
			}
			if counter.Function != "" {
				if functions == len(f.Functions) {
					f.Functions = append(f.Functions, Function{Name: counter.Function, Line: counter.Declared})
				}
				f.Functions[functions].Calls += n
				functions++
			}
		}
		p.Files[path] = f
	}
}

func (p *Profile) paths() []string { return slices.Sorted(maps.Keys(p.Files)) }

func (p *Profile) lcov() []byte {
	var out bytes.Buffer
	for _, path := range p.paths() {
		f := p.Files[path]
		fmt.Fprintf(&out, "TN:\nSF:%s\n", path)
		names, seen := make([]string, len(f.Functions)), map[string]bool{}
		for i, function := range f.Functions {
			if names[i] = function.Name; seen[function.Name] { // A scene can hold several scripts.
				names[i] = fmt.Sprint(function.Name, "@", function.Line)
			}
			seen[function.Name] = true
			fmt.Fprintf(&out, "FN:%d,%s\n", function.Line, names[i])
		}
		for i, function := range f.Functions {
			fmt.Fprintf(&out, "FNDA:%d,%s\n", function.Calls, names[i])
		}
		lines, functions := f.shares()
		fmt.Fprintf(&out, "FNF:%d\nFNH:%d\n", functions.All, functions.Hit)
		for _, line := range slices.Sorted(maps.Keys(f.Lines)) {
			fmt.Fprintf(&out, "DA:%d,%d\n", line, f.Lines[line])
		}
		fmt.Fprintf(&out, "LF:%d\nLH:%d\nend_of_record\n", lines.All, lines.Hit)
	}
	return out.Bytes()
}

// A Share is how many of something were reached.
type Share struct{ Hit, All int }

func (s *Share) count(hits int64) {
	if s.All++; hits > 0 {
		s.Hit++
	}
}

// Percent is 100 for a share of nothing.
func (s Share) Percent() float64 {
	if s.All == 0 {
		return 100
	}
	return 100 * float64(s.Hit) / float64(s.All)
}

// String rounds down, so that only all is 100%.
func (s Share) String() string {
	return fmt.Sprintf("%d/%d %5.1f%%", s.Hit, s.All, float64(int(s.Percent()*10))/10)
}

func (f *File) shares() (lines, functions Share) {
	for _, hits := range f.Lines {
		lines.count(hits)
	}
	for _, function := range f.Functions {
		functions.count(function.Calls)
	}
	return lines, functions
}
