package godotproc

import (
	"os"
	"strconv"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// settings holds the values of project.godot as written, by "section/key".
type settings map[string]string

// read takes what precedes a fault in the text, which is the engine's to refuse.
func (s settings) read(text string) {
	file, _ := gdtext.ParseSettings(text)
	for name, e := range file.Settings() {
		s[name] = e.Value
	}
}

// override reads the override.cfg in dir, if there is one.
func (s settings) override(dir string) {
	if text, err := os.ReadFile(dir + "/override.cfg"); err == nil {
		s.read(string(text))
	}
}

// text returns a setting without its quotes, or "" if it is not set.
func (s settings) text(key string) string { return gdtext.Unquote(s[key]) }

func (s settings) number(key string, fallback int) int {
	if n, err := strconv.Atoi(s[key]); err == nil && n > 0 {
		return n
	}
	return fallback
}
