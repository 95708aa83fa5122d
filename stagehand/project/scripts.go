package project

import (
	"strings"
	"unicode/utf8"
)

// A Script is the text of a script or a shader.
type Script struct {
	Path string `json:"path"`
	// Revision is the SHA-256 of the file's bytes, in hex.
	Revision string `json:"revision"`
	Content  string `json:"content"`
}

// ReadScript reads a .gd, .cs, .gdshader or .gdshaderinc file.
func (p *Project) ReadScript(name string) (Script, error) {
	s, err := p.read(name, scriptFiles...)
	if err != nil {
		return Script{}, err
	}
	line := 0
	for text := range strings.Lines(s.text) {
		if line++; !utf8.ValidString(text) {
			return Script{}, ErrSyntax.at(s.path, line, "this is not UTF-8, which Godot needs")
		}
	}
	return Script{s.path, s.revision(), s.text}, nil
}

// WriteScript works out the making or the replacing of a script.
func (p *Project) WriteScript(name, content string) (*Change, error) {
	return p.write(name, []byte(content), scriptFiles...)
}

// EditScript works out the replacing of a text that occurs exactly once in a
// script. LF and CRLF match each other, and the new text gets the file's own.
func (p *Project) EditScript(name, oldText, newText string) (*Change, error) {
	s, err := p.read(name, scriptFiles...)
	if err != nil {
		return nil, err
	}
	plain := strings.NewReplacer("\r\n", "\n").Replace
	text, oldText, newText := plain(s.text), plain(oldText), plain(newText)
	at := strings.Index(text, oldText)
	lineOf := func(at int) int { return strings.Count(text[:at], "\n") + 1 }
	if oldText == "" {
		return nil, ErrInvalid.at(s.path, 0, "the text to replace is empty")
	} else if at < 0 {
		return nil, notInScript(s.path, text, oldText)
	} else if next := strings.Index(text[at+1:], oldText); next >= 0 {
		return nil, ErrInvalid.at(s.path, lineOf(at), "the text to replace occurs %d times, here and next on line %d; give more of what surrounds it",
			max(2, strings.Count(text, oldText)), lineOf(at+1+next))
	}
	start := skipPlain(s.text, 0, at)
	end := skipPlain(s.text, start, len(oldText))
	// In a file of mixed endings, the line that is edited decides.
	if line, _, whole := strings.Cut(s.text[start:], "\n"); strings.HasSuffix(line, "\r") || !whole && strings.Contains(s.text, "\r\n") {
		newText = strings.ReplaceAll(newText, "\n", "\r\n")
	}
	return p.change(s, append([]byte{}, s.text[:start]+newText+s.text[end:]...))
}

// skipPlain returns the position n bytes after at, where a CRLF counts as one.
func skipPlain(text string, at, n int) int {
	for ; n > 0; n, at = n-1, at+1 {
		if strings.HasPrefix(text[at:], "\r\n") {
			at++
		}
	}
	return at
}

func notInScript(res, text, wanted string) error {
	first, _, _ := strings.Cut(strings.TrimSpace(wanted), "\n")
	if before, _, found := strings.Cut(text, strings.TrimSpace(first)); found && first != "" {
		return ErrInvalid.at(res, strings.Count(before, "\n")+1, "the text to replace was not found, though its first line is here; tabs and spaces must match too")
	}
	return ErrInvalid.at(res, 0, "the text to replace was not found")
}
