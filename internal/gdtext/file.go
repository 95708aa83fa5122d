// Package gdtext reads and edits Godot's text format: scenes, resources, and
// settings files such as project.godot. What is not edited is written back byte
// for byte.
package gdtext

import (
	"slices"
	"strings"
)

// A File is a parsed file.
type File struct {
	// Sections are in the file's order. In a settings file the first has no tag,
	// and holds the keys that precede every header.
	Sections []*Section
	bom, eol string
	// equals is what this kind of file has between a key and its value.
	equals string
	tail   string
	// size is that of the text that was read.
	size int
}

// A Section is a header in brackets, and the properties below it.
type Section struct {
	Tag          string
	Attrs, Props Entries
	// Line is 0 for a section that was added.
	Line int
	// open runs from the end of the line before to the end of the tag, so the
	// comments above a section go where it goes. shut ends the header's line.
	open, shut string
}

// An Entry is a key with its value.
type Entry struct {
	Key string
	// Value is in Godot's syntax, as written. Whoever sets it answers for that.
	Value string
	// Line is that of the key, or 0 for an entry that was added.
	Line int
	// head is all that precedes the value, and trail is a comment after it.
	head, trail string
}

// Entries are the attributes or the properties of a section.
type Entries []Entry

// Find returns the last entry with this key, which is the one that Godot obeys, or nil.
func (list Entries) Find(key string) *Entry {
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].Key == key {
			return &list[i]
		}
	}
	return nil
}

// Get returns a value as written, or "".
func (list Entries) Get(key string) string {
	if e := list.Find(key); e != nil {
		return e.Value
	}
	return ""
}

// Text returns a value without its quotes, or "".
func (list Entries) Text(key string) string { return Unquote(list.Get(key)) }

// Delete removes the entries with this key.
func (list *Entries) Delete(key string) {
	*list = slices.DeleteFunc(*list, func(e Entry) bool { return e.Key == key })
}

// Set changes a value in place. A new key goes before the first entry for which
// before is true, or else last. before may be nil.
func (list *Entries) Set(key, value string, before func(key string) bool) {
	if e := list.Find(key); e != nil {
		e.Value = value
		return
	}
	at := slices.IndexFunc(*list, func(e Entry) bool { return before != nil && before(e.Key) })
	if at < 0 {
		at = len(*list)
	}
	*list = slices.Insert(*list, at, Entry{Key: key, Value: value})
}

// Clone returns a copy of s that counts as added.
func (s *Section) Clone() *Section {
	return &Section{Tag: s.Tag, Attrs: slices.Clone(s.Attrs), Props: slices.Clone(s.Props)}
}

// Keep removes the sections for which keep is false.
func (f *File) Keep(keep func(*Section) bool) {
	previous, lost := "", ""
	f.Sections = slices.DeleteFunc(f.Sections, func(s *Section) bool {
		if !keep(s) {
			if s.Tag != previous && oneLine(s.Tag) {
				lost = s.Tag
			}
			return true
		}
		// The blank line above a run of one-line sections outlives the first of them.
		if s.Tag == lost && s.open == f.eol+"["+s.Tag {
			s.open = f.eol + s.open
		}
		previous, lost = s.Tag, ""
		return false
	})
}

// oneLine reports whether sections of this kind have no properties, and no blank lines between them.
func oneLine(tag string) bool {
	return tag == "ext_resource" || tag == "connection" || tag == "editable"
}

// Bytes returns the file's text. What was added is laid out as Godot would.
func (f *File) Bytes() []byte {
	out := make([]byte, 0, f.size+4096)
	f.write(func(s string) { out = append(out, s...) })
	return out
}

func (f *File) write(put func(string)) {
	put(f.bom)
	for i, s := range f.Sections {
		switch {
		case s.open != "" || s.Tag == "":
			put(s.open)
		case i == 0:
			put("[" + s.Tag)
		case f.Sections[i-1].Tag == s.Tag && oneLine(s.Tag):
			put(f.eol + "[" + s.Tag)
		default:
			put(f.eol + f.eol + "[" + s.Tag)
		}
		writeEntries(put, s.Attrs, " ", "=")
		if put(s.shut); s.shut == "" && s.Tag != "" {
			put("]")
		}
		if f.equals == "=" && s.Tag != "" && len(s.Props) > 0 && s.Props[0].head == "" {
			put(f.eol)
		}
		writeEntries(put, s.Props, f.eol, f.equals)
	}
	put(f.tail)
}

func writeEntries(put func(string), list Entries, lead, equals string) {
	for i := range list {
		e := &list[i]
		if put(e.head); e.head == "" {
			put(lead + quoteKey(e.Key) + equals)
		}
		put(e.Value)
		put(e.trail)
	}
}

func quoteKey(key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`="[];`, r) }) {
		return Quote(key)
	}
	return key
}
