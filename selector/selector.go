// Package selector parses Stagehand's selector language and prints it back.
//
//	name:PauseMenu >> text:Resume
//
// A selector is one or more parts joined by ">>". Each part searches below the
// matches of the part before it. docs/selectors.md describes every kind.
package selector

import (
	"strconv"
	"strings"
)

// MaxLength is the longest selector that [Parse] accepts, in bytes.
const MaxLength = 16 << 10

// A Selector is a chain of parts, outermost first.
type Selector []Part

// A Part is one step of a [Selector].
type Part struct {
	Kind Kind
	// Key names the property or metadata entry of a [Meta] part.
	Key string
	// Value is what the part looks for. Match says how it is compared.
	Value string
	Match Match
}

// Kind says which aspect of a node a [Part] looks at.
type Kind string

// The kinds of part, each with the way it is written.
const (
	Path      Kind = "path"   // /root/Main/HUD or Main/HUD
	SceneName Kind = "scene"  // %HealthBar or %HealthBar/Label
	Name      Kind = "name"   // name:Player
	Class     Kind = "class"  // class:Button
	Group     Kind = "group"  // group:enemies
	Text      Kind = "text"   // text:start
	ExactText Kind = "exact"  // text=Start
	Meta      Kind = "meta"   // meta:team or meta:team=red
	Unique    Kind = "unique" // unique:email
	Role      Kind = "role"   // role:button
)

// Match says how the value of a [Part] is compared.
type Match string

// The ways to compare.
const (
	// Literal has no special characters. [Text] and [Unique] parts look for it
	// as a substring in any letter case; the others compare it whole.
	Literal Match = "literal"
	// Glob compares the whole string, with the wildcards * and ?.
	Glob Match = "glob"
	// Regexp searches for a regular expression in Go's syntax.
	Regexp Match = "regexp"
	// Any accepts every value: a [Meta] part that has only a key.
	Any Match = "any"
)

// syntax describes how one kind of part is written.
type syntax struct {
	kind   Kind
	prefix string
	// wildcards are the characters that make an unquoted value a glob.
	wildcards string
	regexps   bool
}

var syntaxes = []syntax{
	{Name, "name:", "*?", true},
	{Class, "class:", "", false},
	{Group, "group:", "", false},
	{Text, "text:", "*?[", true},
	{ExactText, "text=", "", true},
	{Meta, "meta:", "*?", true},
	{Unique, "unique:", "*?[", true},
	{Role, "role:", "", false},
}

var roles = strings.Fields(`button cell check_box check_button color_picker container dialog image
	link list list_item menu menu_bar menu_item multiline_text_field panel progress_indicator
	scroll_bar scroll_view slider spin_button splitter static_text tab tab_bar tab_panel text_field
	tree tree_item unknown video window`)

// String returns text that [Parse] reads back as s.
func (s Selector) String() string {
	parts := make([]string, len(s))
	for i, part := range s {
		parts[i] = part.String()
	}
	return strings.Join(parts, " >> ")
}

// String returns text that [Parse] reads back as p. It quotes the value where
// that is needed, so it is safe for text that comes from a game.
func (p Part) String() string {
	var head string
	for _, s := range syntaxes {
		if s.kind == p.Kind {
			head = s.prefix
		}
	}
	switch {
	case p.Kind == SceneName:
		head = "%"
	case p.Kind == Meta && p.Match == Any:
		return head + p.Key
	case p.Kind == Meta:
		head += p.Key + "="
	}
	switch p.Match {
	case Regexp:
		return head + "/" + p.Value + "/"
	case Glob:
		return head + p.Value
	}
	// A further part follows in the trial, as it may in a chain.
	plain := head + p.Value
	if read, err := Parse(plain + " >> x"); err == nil && len(read) == 2 && read[0] == p && !opensSpan(p) {
		return plain
	}
	return head + strconv.Quote(p.Value)
}

// opensSpan reports whether p's value starts like a quoted string or a regular
// expression, which a later part could appear to close.
func opensSpan(p Part) bool {
	return strings.HasPrefix(p.Value, "'") || p.Kind != Path && strings.HasPrefix(p.Value, "/")
}
