package addon

import (
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// A config is the text of project.godot or plugin.cfg. Each edit has an exact
// inverse, and leaves every other byte alone.
type config string

// A span is a part of a config.
type span struct{ start, end int }

// A line is a section's header, which has no key, or a key with its value, which may run over several lines.
type line struct {
	section, key string
	// span has a comment at its end, but no line ending.
	span
	// value holds the value's tokens.
	value []span
}

var valueToken = regexp.MustCompile(`"(?s:[^"\\]|\\.)*"|;.*|[,()\[\]{}]|[^\s";,()\[\]{}]+`)

func (c config) at(s span) string { return string(c[s.start:s.end]) }

func (c config) replace(s span, text string) config { return c[:s.start] + config(text) + c[s.end:] }

// lines ends at a fault in the text, as Godot's reading of it does.
func (c config) lines() (lines []line) {
	text := string(c)
	file, _ := gdtext.ParseSettings(text)
	starts := []int{0, len(text) - len(strings.TrimPrefix(text, "\ufeff"))} // Lines count from 1.
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	endOfLine := func(at int) int {
		rest, _, _ := strings.Cut(text[at:], "\n")
		return at + len(strings.TrimSuffix(rest, "\r"))
	}
	for _, s := range file.Sections {
		if s.Tag != "" {
			lines = append(lines, line{section: s.Tag, span: span{starts[s.Line], endOfLine(starts[s.Line])}})
		}
		for _, e := range s.Props {
			at := starts[e.Line] + strings.IndexByte(text[starts[e.Line]:], '=')
			at += strings.Index(text[at:], e.Value)
			l := line{section: s.Tag, key: e.Key, span: span{starts[e.Line], endOfLine(at + len(e.Value))}}
			for _, match := range valueToken.FindAllStringIndex(e.Value, -1) {
				if e.Value[match[0]] != ';' {
					l.value = append(l.value, span{at + match[0], at + match[1]})
				}
			}
			lines = append(lines, l)
		}
	}
	return lines
}

// last returns the last line that matches, since that is the one that Godot obeys.
func (c config) last(matches func(line) bool) (line, bool) {
	for _, l := range slices.Backward(c.lines()) {
		if matches(l) {
			return l, true
		}
	}
	return line{}, false
}

func (c config) find(section, key string) (line, bool) {
	return c.last(func(l line) bool { return l.section == section && l.key == key })
}

// text returns a value that is a plain string, or else "".
func (c config) text(section, key string) string {
	if l, _ := c.find(section, key); len(l.value) == 1 {
		return strings.Trim(c.at(l.value[0]), `"`)
	}
	return ""
}

func (c config) lineEnding() string {
	if first, _, _ := strings.Cut(string(c), "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// back returns the position before the line ending that precedes at, if one does.
func (c config) back(at int) int {
	if before, ok := strings.CutSuffix(string(c[:at]), "\n"); ok {
		return len(strings.TrimSuffix(before, "\r"))
	}
	return at
}

// add puts a line at the end of a section, which it makes if there is none.
func (c config) add(section, text string) (config, addition) {
	eol := c.lineEnding()
	if l, ok := c.last(func(l line) bool { return l.section == section }); ok {
		return c.replace(span{l.end, l.end}, eol+text), addedKey
	}
	end := c.back(len(c))
	return c.replace(span{end, end}, eol+eol+"["+section+"]"+eol+eol+text), addedSection
}

// drop is the inverse of add. It keeps a section that has gained other keys.
func (c config) drop(l line, added addition) config {
	c = c.replace(span{c.back(l.start), l.end}, "")
	header, ok := c.last(func(other line) bool { return other.section == l.section })
	if added < addedSection || !ok || header.key != "" {
		return c
	}
	for _, eol := range []string{"\r\n", "\n"} {
		if strings.HasPrefix(string(c[header.end:]), eol) {
			header.end += len(eol)
			break
		}
	}
	return c.replace(span{c.back(c.back(header.start)), header.end}, "")
}
