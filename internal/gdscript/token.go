// Package gdscript reads GDScript as tokens, so that code can be rewritten
// while its strings, comments and line numbers stay as they are.
package gdscript

import (
	"slices"
	"strings"
	"unicode/utf8"
)

type kind uint8

const (
	other   kind = iota // an operator, a bracket, or nothing at all
	name                // an identifier or a keyword
	literal             // a string or a number
	nodeRef             // $Path/To or %Unique
	newline
)

type token struct {
	kind       kind
	text       string
	start, end int
	// partner is the index of the bracket that pairs with this one, or -1.
	partner int
	// nested is true inside brackets.
	nested bool
}

type tokens []token

// keywords are the names that cannot end an expression.
var keywords = strings.Fields(`and as await class class_name const elif else enum extends for func
	if in is match not or return signal static var when while`)

const byteOrderMark = "\ufeff"

// tokenize never fails: text that is not GDScript is the engine's to refuse.
func tokenize(src string) tokens {
	list := make(tokens, 0, len(src)/4)
	var open []int
	for at := len(src) - len(strings.TrimPrefix(src, byteOrderMark)); at < len(src); {
		rest := src[at:]
		t := token{start: at, partner: -1, nested: len(open) > 0}
		size := 1
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\r':
			at++
			continue
		case c == '#':
			at += lineLength(rest)
			continue
		case c == '\\':
			at += min(lineLength(rest)+1, len(rest))
			continue
		case c == '\n':
			t.kind = newline
		case isQuote(c):
			t.kind, size = literal, stringLength(rest)
		case (c == 'r' || c == '&' || c == '^') && len(rest) > 1 && isQuote(rest[1]):
			t.kind, size = literal, 1+stringLength(rest[1:])
		case c >= '0' && c <= '9':
			t.kind, size = literal, wordLength(rest)
		case isWordByte(c):
			t.kind, size = name, wordLength(rest)
		case c == '$' || c == '%' && !list.endsValue(len(list)-1):
			t.kind, size = nodeRef, nodeRefLength(rest)
		case c == '(' || c == '[' || c == '{':
			open = append(open, len(list))
		case (c == ')' || c == ']' || c == '}') && len(open) > 0:
			t.partner, open = open[len(open)-1], open[:len(open)-1]
			list[t.partner].partner = len(list)
		case len(rest) > 1 && slices.Contains([]string{"==", "->", "!=", "<=", ">="}, rest[:2]):
			size = 2
		}
		at += size
		t.text, t.end = rest[:size], at
		list = append(list, t)
	}
	return list
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func lineLength(s string) int {
	line, _, _ := strings.Cut(s, "\n")
	return len(line)
}

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

// stringLength suits raw strings too: a backslash shields a quote in both.
func stringLength(s string) int {
	quote := s[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s, triple) {
		quote = triple
	}
	for n := len(quote); n < len(s); n++ {
		if s[n] == '\\' {
			n++
		} else if strings.HasPrefix(s[n:], quote) {
			return n + len(quote)
		}
	}
	return len(s)
}

func nodeRefLength(s string) int {
	n := 1
	for n < len(s) {
		afterSeparator := strings.IndexByte("$%/", s[n-1]) >= 0
		switch c := s[n]; {
		case c == '/' || c == '%' && afterSeparator:
			n++
		case isQuote(c) && afterSeparator:
			n += stringLength(s[n:])
		case isWordByte(c) && afterSeparator:
			n += wordLength(s[n:])
		default:
			return n
		}
	}
	return n
}

// at returns token i, or an empty token outside the list.
func (l tokens) at(i int) token {
	if i < 0 || i >= len(l) {
		return token{partner: -1}
	}
	return l[i]
}

// before returns the index of the token before i, passing over line breaks.
func (l tokens) before(i int) int {
	for i--; l.at(i).kind == newline; i-- {
	}
	return i
}

// isMember reports whether token i follows a dot.
func (l tokens) isMember(i int) bool { return l.at(l.before(i)).text == "." }

// endsValue reports whether token i can be the last of an expression.
func (l tokens) endsValue(i int) bool {
	switch t := l.at(i); t.kind {
	case name:
		return l.isMember(i) || !slices.Contains(keywords, t.text)
	case other:
		return t.partner >= 0 && t.partner < i
	default:
		return t.kind != newline
	}
}

// chainStart returns the index at which a chain such as a.b(c)[d] starts, given
// the index at which it ends, or -1 if no value ends there.
func (l tokens) chainStart(i int) int {
	for l.endsValue(i) {
		if open := l[i].partner; open >= 0 {
			if l[open].text == "{" || !l.endsValue(open-1) {
				return open
			}
			i = open - 1
		} else if l.isMember(i) {
			i = l.before(l.before(i))
		} else {
			return i
		}
	}
	return -1
}
