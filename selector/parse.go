package selector

import (
	"errors"
	"fmt"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A SyntaxError says where and why a selector cannot be read.
type SyntaxError struct {
	// Column counts characters from 1.
	Column int
	Reason string
}

// Error names the column and the reason.
func (e *SyntaxError) Error() string {
	return fmt.Sprintf("bad selector at column %d: %s", e.Column, e.Reason)
}

const separator = ">>"

// Each of these spans a whole value, up to the end of its part.
var (
	regexpValue = regexp.MustCompile(`^/((?s:\\.|[^\\])+?)/([ims]*)\s*(?:>>|$)`)
	singleQuote = regexp.MustCompile(`^'([^']*)'\s*(?:>>|$)`)
)

// Parse reads a selector. Its error is a [*SyntaxError].
func Parse(text string) (Selector, error) {
	p := parser{text: text}
	if len(text) > MaxLength {
		return nil, p.errorAt(MaxLength, "longer than the limit of %d bytes", MaxLength)
	}
	if at := strings.IndexFunc(text, unsendable); at >= 0 {
		return nil, p.errorAt(at, "not a character that Godot text can hold")
	}
	var parts Selector
	for {
		p.skipSpace()
		part, err := p.part()
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		p.skipSpace()
		if p.rest() == "" {
			return parts, nil
		}
		if !p.take(separator) {
			return nil, p.errorAt(p.at, "expected %q or the end after the closing quote", separator)
		}
	}
}

func unsendable(r rune) bool { return r == 0 || r == utf8.RuneError }

type parser struct {
	text string
	at   int
}

func (p *parser) part() (Part, error) {
	for _, s := range syntaxes {
		if p.take(s.prefix) {
			p.skipSpace()
			return p.prefixed(s)
		}
	}
	kind, start := Path, p.at
	if p.take("%") {
		kind = SceneName
	}
	part, err := p.value(syntax{kind: kind})
	// No node name holds a colon, so this is a mistyped prefix and not a path.
	if prefix, _, found := strings.Cut(part.Value, ":"); found {
		var known []string
		for _, s := range syntaxes {
			known = append(known, s.prefix)
		}
		return part, p.errorAt(start, "unknown prefix %q; %s", prefix+":", suggest.Hint(prefix+":", known))
	}
	return part, err
}

func (p *parser) prefixed(s syntax) (Part, error) {
	start := p.at
	var key string
	if s.kind == Meta {
		before, _, hasValue := strings.Cut(p.untilSeparator(), "=")
		if key = strings.TrimSpace(before); key == "" {
			return Part{}, p.errorAt(start, "expected a property or metadata name")
		}
		p.at += len(before)
		if !hasValue {
			return Part{Kind: Meta, Key: key, Match: Any}, nil
		}
		p.take("=")
		p.skipSpace()
	}
	part, err := p.value(s)
	part.Key = key
	if err == nil && s.kind == Role {
		part.Value = strings.ToLower(part.Value)
		if !slices.Contains(roles, part.Value) {
			err = p.errorAt(start, "unknown role %q; %s", part.Value, suggest.Hint(part.Value, roles))
		}
	}
	return part, err
}

func (p *parser) value(s syntax) (Part, error) {
	start, rest := p.at, p.rest()
	part := Part{Kind: s.kind, Match: Literal}
	if strings.HasPrefix(rest, `"`) {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return part, p.errorAt(start, "this quote is never closed, or holds a bad escape")
		}
		p.at += len(quoted)
		part.Value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
		if strings.ContainsFunc(part.Value, unsendable) {
			return part, p.errorAt(start, "the quotes hold a character that Godot text cannot")
		}
	} else if m := singleQuote.FindStringSubmatch(rest); m != nil {
		p.at += len(m[1]) + len("''")
		part.Value = m[1]
	} else if m := regexpValue.FindStringSubmatch(rest); m != nil && s.regexps {
		p.at += len(m[1]) + len("//") + len(m[2])
		part.Value, part.Match = m[1], Regexp
		if m[2] != "" {
			part.Value = "(?" + m[2] + ")" + m[1]
		}
		var bad *resyntax.Error
		if _, err := regexp.Compile(part.Value); errors.As(err, &bad) {
			return part, p.errorAt(start+1+max(0, strings.Index(m[1], bad.Expr)), "%s in the regular expression", bad.Code)
		}
	} else {
		raw := p.untilSeparator()
		p.at += len(raw)
		part.Value = strings.TrimSpace(raw)
		if strings.ContainsAny(part.Value, s.wildcards) {
			part.Match = Glob
		}
	}
	if part.Value == "" {
		return part, p.errorAt(start, "expected something to look for")
	}
	return part, nil
}

func (p *parser) rest() string { return p.text[p.at:] }

func (p *parser) untilSeparator() string {
	before, _, _ := strings.Cut(p.rest(), separator)
	return before
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.rest(), prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) skipSpace() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.rest(), unicode.IsSpace))
}

func (p *parser) errorAt(offset int, format string, args ...any) error {
	return &SyntaxError{Column: utf8.RuneCountInString(p.text[:offset]) + 1, Reason: fmt.Sprintf(format, args...)}
}
