package trace

import (
	"bytes"
	"embed"
	"html/template"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

//go:embed page
var pages embed.FS

// writePage fills page/<name>.html. html/template keeps the game's text text.
func writePage(path, name string, data any) error {
	page, err := template.New(name+".html").Funcs(template.FuncMap{
		"style":  func(file string) (template.CSS, error) { return asset[template.CSS](file) },
		"script": func(file string) (template.JS, error) { return asset[template.JS](file) },
	}).ParseFS(pages, "page/"+name+".html")
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := page.Execute(&out, data); err != nil {
		return err
	}
	return files.Write(path, out.Bytes())
}

func asset[T ~string](file string) (T, error) {
	data, err := pages.ReadFile("page/" + file)
	return T(data), err
}
