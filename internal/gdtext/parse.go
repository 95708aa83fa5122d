package gdtext

import (
	"fmt"
	"strings"
)

// A SyntaxError says where a text stops being Godot's format.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse reads a scene or a resource. Its error is a [*SyntaxError], and comes
// with what precedes the fault, which is only to be read.
func Parse(text string) (*File, error) { return parse(text, false) }

// ParseSettings reads a file such as project.godot, whose headers are plain
// names. It passes over a line that has no "=", which Godot does not refuse either.
func ParseSettings(text string) (*File, error) { return parse(text, true) }

type parser struct {
	text string
	at   int
	// line is that of the position counted.
	line, counted int
	// slab holds the entries of many sections, which spares an allocation for each.
	slab []Entry
}

func (p *parser) lineAt(at int) int {
	if at < p.counted {
		p.line, p.counted = 0, 0
	}
	p.line += strings.Count(p.text[p.counted:at], "\n")
	p.counted = at
	return p.line + 1
}

func (p *parser) fail(at int, format string, args ...any) error {
	return &SyntaxError{p.lineAt(at), fmt.Sprintf(format, args...)}
}

func (p *parser) expected(what string) error {
	if p.at >= len(p.text) {
		return p.fail(len(strings.TrimRight(p.text, "\r\n")), "expected %s, and the text ends", what)
	}
	found, _, _ := strings.Cut(p.text[p.at:], "\n")
	return p.fail(p.at, "expected %s, and found %.30q", what, strings.TrimSuffix(found, "\r"))
}

// peek passes over space and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c == ';' {
			p.at = p.lineEnd() - 1
		} else if c > ' ' || c == 0 {
			return c
		}
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) lineEnd() int {
	if n := strings.IndexByte(p.text[p.at:], '\n'); n >= 0 {
		return p.at + len(strings.TrimSuffix(p.text[p.at:p.at+n], "\r"))
	}
	return len(p.text)
}

// trail takes the rest of the line, if that is only space and a comment.
func (p *parser) trail() string {
	start, at := p.at, p.at
	for at < len(p.text) && (p.text[at] == ' ' || p.text[at] == '\t') {
		at++
	}
	if at == len(p.text) || p.text[at] == ';' || p.text[at] == '\r' || p.text[at] == '\n' {
		p.at = p.lineEnd()
	}
	return p.text[start:p.at]
}

// add appends to the list that was last added to, or to an empty one.
func (p *parser) add(list *Entries, e Entry) {
	if n := len(*list); len(p.slab) == cap(p.slab) {
		p.slab = append(make([]Entry, 0, max(2*n, min(len(p.text)/16+1, 1024))), *list...)
	}
	p.slab = append(p.slab, e)
	end := len(p.slab)
	*list = p.slab[end-len(*list)-1 : end : end]
}

func parse(text string, settings bool) (*File, error) {
	f := &File{eol: "\n", equals: " = ", size: len(text)}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		f.eol = "\r\n"
	}
	p := &parser{text: strings.TrimPrefix(text, "\ufeff")}
	f.bom = text[:len(text)-len(p.text)]
	if settings {
		f.equals, f.Sections = "=", []*Section{{}}
	}
	for start := 0; ; {
		c := p.peek()
		var err error
		switch {
		case p.at == len(p.text):
			f.tail = p.text[start:]
			return f, nil
		case c == '[':
			s := &Section{Line: p.lineAt(p.at)}
			f.Sections, err = append(f.Sections, s), p.header(s, start, settings)
		case len(f.Sections) == 0:
			err = p.expected("a header such as [gd_scene]")
		case settings && !strings.Contains(p.text[p.at:p.lineEnd()], "="):
			p.at = p.lineEnd()
			continue
		default:
			err = p.property(&f.Sections[len(f.Sections)-1].Props, start)
		}
		if err != nil {
			return f, err
		}
		start = p.at
	}
}

func (p *parser) header(s *Section, start int, plain bool) error {
	if p.at++; plain {
		s.Tag, _, _ = strings.Cut(p.text[p.at:p.lineEnd()], "]")
		p.at += len(s.Tag)
		s.Tag = strings.TrimSpace(s.Tag)
	} else {
		s.Tag = p.word()
	}
	if s.Tag == "" {
		return p.expected("the name of a section")
	}
	s.open = p.text[start:p.at]
	for start = p.at; !p.take(']'); start = p.at {
		e := Entry{Line: p.lineAt(p.at), Key: p.word()}
		if plain || e.Key == "" || !p.take('=') {
			return p.fail(start, "the header [%.40s is not closed, or has something that is not name=value", s.Tag)
		}
		if err := p.entryValue(&e, start); err != nil {
			return err
		}
		p.add(&s.Attrs, e)
	}
	p.trail()
	s.shut = p.text[start:p.at]
	return nil
}

func isKeyByte(c byte) bool { return c != '=' && c != '\n' && c != ';' && c != '"' }

func (p *parser) property(list *Entries, start int) error {
	e := Entry{Line: p.lineAt(p.at)}
	if from := p.at; p.text[from] == '"' {
		if err := p.quoted(); err != nil {
			return err
		}
		e.Key = Unquote(p.text[from:p.at])
	} else if key := p.while(isKeyByte); key != "" && strings.HasPrefix(p.text[p.at:], "=") {
		e.Key = strings.TrimSpace(key)
	} else {
		p.at = from
		return p.expected("name = value")
	}
	if !p.take('=') {
		return p.expected(`"="`)
	}
	if err := p.entryValue(&e, start); err != nil {
		return err
	}
	e.trail = p.trail()
	p.add(list, e)
	return nil
}

func (p *parser) entryValue(e *Entry, start int) error {
	p.peek()
	from := p.at
	err := p.value(nil, 0)
	e.head, e.Value = p.text[start:from], p.text[from:p.at]
	return err
}
