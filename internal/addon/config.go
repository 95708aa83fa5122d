package addon

import (
	"regexp"
	"slices"
	"strings"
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

var configToken = regexp.MustCompile(`"(?s:[^"\\]|\\.)*"|;[^\r\n]*|\n|[=,()\[\]{}]|[^\s\x{feff}";=,()\[\]{}]+`)

func (c config) at(s span) string { return string(c[s.start:s.end]) }

func (c config) replace(s span, text string) config { return c[:s.start] + config(text) + c[s.end:] }

func (c config) lines() (lines []line) {
	var tokens []span
	section, depth := "", 0
	finish := func(end int) {
		if len(tokens) == 0 {
			return
		}
		whole := span{len(strings.TrimRight(string(c[:tokens[0].start]), " \t")), len(strings.TrimSuffix(string(c[:end]), "\r"))}
		if len(tokens) >= 3 && c.at(tokens[0]) == "[" {
			section = c.at(tokens[1])
			lines = append(lines, line{section: section, span: whole})
		} else if i := slices.IndexFunc(tokens, func(t span) bool { return c.at(t) == "=" }); i > 0 {
			key := strings.Trim(c.at(span{tokens[0].start, tokens[i-1].end}), `"`)
			lines = append(lines, line{section, key, whole, tokens[i+1:]})
		}
		tokens = nil
	}
	for _, match := range configToken.FindAllStringIndex(string(c), -1) {
		switch c[match[0]] {
		case '\n':
			if depth <= 0 && (len(tokens) == 0 || c.at(tokens[len(tokens)-1]) != "=") {
				finish(match[0])
			}
			continue
		case ';':
			continue
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		tokens = append(tokens, span{match[0], match[1]})
	}
	finish(len(c))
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
