package godotproc

import (
	"regexp"
	"strconv"
	"strings"
)

// settings holds the values of project.godot as written, by "section/key".
type settings map[string]string

// A value runs to the end of its line, or further inside a string. The later
// lines of an array or a dictionary look like neither a section nor a key.
var settingsEntry = regexp.MustCompile(`(?m)^[ \t]*(?:\[([\w/]+)\]|;.*|([\w/.]+[ \t]*=)?((?:"(?s:[^"\\]|\\.)*"|[^"\n])*))`)

func (s settings) read(text string) {
	section := ""
	for _, m := range settingsEntry.FindAllStringSubmatch(strings.TrimPrefix(text, "\ufeff"), -1) {
		if m[1] != "" {
			section = m[1] + "/"
		} else if m[2] != "" {
			s[section+strings.TrimRight(m[2], " \t=")] = strings.TrimSpace(m[3])
		}
	}
}

// text returns a setting without its quotes, or "" if it is not set.
func (s settings) text(key string) string {
	value := s[key]
	if quoted, err := strconv.QuotedPrefix(value); err == nil {
		value, _ = strconv.Unquote(quoted)
	}
	return value
}

func (s settings) number(key string, fallback int) int {
	if n, err := strconv.Atoi(s[key]); err == nil && n > 0 {
		return n
	}
	return fallback
}
