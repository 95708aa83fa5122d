package cover

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// A Report is a profile as people read it.
type Report struct {
	Rows             []Row
	Lines, Functions Share
}

// A Row is one script.
type Row struct {
	Name             string
	Lines, Functions Share
	path             string
	file             *File
}

// Report names each script by its res:// path or, if there are several projects, by its project's folder too.
func (p *Profile) Report() (r Report) {
	projects := map[string]bool{}
	for _, f := range p.Files {
		projects[f.Project] = true
	}
	for _, path := range p.paths() {
		f, prefix := p.Files[path], "res:/"
		if len(projects) > 1 {
			prefix = filepath.Base(f.Project)
		}
		row := Row{Name: prefix + filepath.ToSlash(strings.TrimPrefix(path, f.Project)), path: path, file: f}
		row.Lines, row.Functions = f.shares()
		r.Rows = append(r.Rows, row)
		r.Lines = Share{r.Lines.Hit + row.Lines.Hit, r.Lines.All + row.Lines.All}
		r.Functions = Share{r.Functions.Hit + row.Functions.Hit, r.Functions.All + row.Functions.All}
	}
	return r
}

// Print writes the table.
func (r Report) Print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "lines\tfunctions\t\n")
	for _, row := range r.Rows {
		fmt.Fprintf(table, "%v\t%v\t  %s\n", row.Lines, row.Functions, row.Name)
	}
	fmt.Fprintf(table, "%v\t%v\t  total\n", r.Lines, r.Functions)
	return table.Flush()
}

// A Line is one line of a script, on the page.
type Line struct {
	Number  int
	Text    string
	Counted bool
	Hits    int64
}

// Source returns the script's lines, or nil if it is no longer what was counted.
func (r Row) Source() (lines []Line) {
	data, err := os.ReadFile(r.path)
	if err != nil || files.Digest(data) != r.file.Digest {
		return nil
	}
	for text := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		hits, counted := r.file.Lines[len(lines)+1]
		lines = append(lines, Line{len(lines) + 1, strings.TrimRight(text, "\r\n"), counted, hits})
	}
	return lines
}

//go:embed page.html
var page string

// WritePage writes the table and every script as one HTML file.
func (r Report) WritePage(path string) error {
	var out bytes.Buffer
	if err := template.Must(template.New("page").Parse(page)).Execute(&out, r); err != nil {
		return err
	}
	return files.Write(path, out.Bytes())
}
