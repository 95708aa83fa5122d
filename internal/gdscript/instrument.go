package gdscript

import (
	"fmt"
	"slices"
	"strings"
)

// A Counter counts the runs of a stretch of statements that has no branch in it.
type Counter struct {
	// Lines are those on which the statements start, counted from 1.
	Lines []int
	// Function is the name of the function that starts here, if one does, and
	// Declared the line of its header.
	Function string
	Declared int
}

// Instrument adds counters to a script, numbered from first. shim is an
// expression for a script with an array "hits" and a function "hit" that counts
// and returns false. Every line keeps its number.
func Instrument(src, shim string, first int) (string, []Counter) {
	in := &instrumenter{tokens: tokenize(src), shim: shim, first: first, starts: []int{0}, claimed: map[int]bool{}}
	if strings.HasPrefix(src, byteOrderMark) {
		in.starts[0] = len(byteOrderMark)
	}
	for at := range len(src) {
		if src[at] == '\n' {
			in.starts = append(in.starts, at+1)
		}
	}
	for i := 0; i < len(in.tokens); i++ {
		i = in.block(i, scope{kind: inClass}, 0)
	}
	return apply(src, in.edits), in.counters
}

// InstrumentScene is [Instrument] for the scripts that are built into a .tscn or
// .tres file. Lines are those of that file.
func InstrumentScene(src, shim string, first int) (string, []Counter) {
	var all []Counter
	edited := editBuiltIn(src, func(script string, at int) string {
		script, counters := Instrument(script, shim, first+len(all))
		above := strings.Count(src[:at], "\n")
		for _, c := range counters {
			for i := range c.Lines {
				c.Lines[i] += above
			}
			if c.Function != "" {
				c.Declared += above
			}
			all = append(all, c)
		}
		return script
	})
	return edited, all
}

type instrumenter struct {
	tokens
	shim  string
	first int
	// starts has the offset of each line.
	starts []int
	// claimed marks the lines that a counter has. Only the first statement of a line is counted.
	claimed  map[int]bool
	counters []Counter
	edits    []edit
}

// A scope says what the statements of a block are.
type scope struct {
	kind int
	// name is the path of an inner class, with a dot, or the name of a property.
	name string
	// entry is the function whose body this is, until its first statement has been counted.
	entry Counter
}

const (
	inClass = iota
	inProperty
	inMatch
	inCode
)

// onlyLine stands for the indentation of a block that follows its colon on the same line.
const onlyLine = -1

// line returns the number of the line on which token i starts, counted from 1.
func (in *instrumenter) line(i int) int {
	line, _ := slices.BinarySearch(in.starts, in.at(i).start+1)
	return line
}

func (in *instrumenter) indent(i int) int { return in.at(i).start - in.starts[max(0, in.line(i)-1)] }

// after returns i, or the first token past the line breaks that start there.
func (in *instrumenter) after(i int) int {
	for in.at(i).kind == newline {
		i++
	}
	return i
}

// ends reports whether token i ends a block: the end of the file, or of the brackets or the argument that hold a lambda.
func (in *instrumenter) ends(i int) bool {
	t := in.at(i)
	return i >= len(in.tokens) || t.partner >= 0 && t.partner < i || t.text == "," && t.nested
}

// body reads the block that follows the colon at i.
func (in *instrumenter) body(colon int, s scope) int {
	if in.at(colon+1).kind != newline {
		return in.block(colon+1, s, onlyLine)
	}
	return in.block(colon+1, s, in.indent(in.after(colon+1)))
}

// block reads statements, and returns the index of the line break or other token that follows them.
func (in *instrumenter) block(i int, s scope, indent int) int {
	open := -1 // The counter that the next statement can share.
	for {
		next := in.after(i)
		if in.ends(next) || next > i && (indent == onlyLine || in.indent(next) < indent) {
			return i
		}
		if i = next; in.at(i).text == ";" {
			i++
			continue
		}
		switch s.kind {
		case inCode:
			i = in.statement(i, &s, &open)
		case inMatch:
			i = in.compound(in.skip(i, true), scope{kind: inCode})
		default:
			i = in.member(i, s)
		}
		i = max(i, next+1) // Whatever the text is, reading goes on.
	}
}

// skip passes over an expression or a simple statement, and reads the lambdas in
// it. With toColon, it also stops at a colon.
func (in *instrumenter) skip(i int, toColon bool) int {
	for closing := -1; i < len(in.tokens); {
		switch t := in.at(i); {
		case i > closing && (t.kind == newline || t.text == ";" || toColon && t.text == ":" || in.ends(i) && !(toColon && t.text == ",")):
			return i
		case t.text == "func" && !in.isMember(i):
			i = in.function(i, "")
		default:
			closing, i = max(closing, t.partner), i+1
		}
	}
	return i
}

// compound reads the block after a header that ends at i, if it has one.
func (in *instrumenter) compound(i int, s scope) int {
	if in.at(i).text != ":" {
		return i
	}
	return in.body(i, s)
}

// function reads a function, or a lambda if name is empty, from its keyword at i.
func (in *instrumenter) function(i int, name string) int {
	return in.compound(in.skip(i+1, true), scope{kind: inCode, entry: Counter{Function: name, Declared: in.line(i)}})
}

func (in *instrumenter) skipAnnotations(i int) int {
	for in.at(i).text == "@" {
		if i += 2; in.at(i).text == "(" {
			i = max(i, in.at(i).partner) + 1
		}
		i = in.after(i)
	}
	return i
}

// member reads a declaration in a class, or an accessor of a property.
func (in *instrumenter) member(i int, s scope) int {
	if i = in.skipAnnotations(i); in.at(i).text == "static" {
		i++
	}
	name := in.at(i + 1).text
	switch word := in.at(i).text; {
	case word == "func":
		return in.function(i, s.name+name)
	case word == "class":
		return in.compound(in.skip(i, true), scope{kind: inClass, name: s.name + name + "."})
	case s.kind == inProperty && (name == ":" || name == "("):
		return in.function(i, s.name+"."+word)
	case word == "var":
		for i = in.skip(i, true); in.at(i).text == ":"; i = in.skip(i+1, true) {
			if next := in.at(i + 1); next.kind == newline || next.text == "get" || next.text == "set" {
				return in.body(i, scope{kind: inProperty, name: s.name + name})
			}
		}
		return i
	}
	return in.skip(i, false)
}

// statement reads one statement of a function, and has it counted: by the counter
// that is open, or else by a new one. A statement that may branch closes that.
func (in *instrumenter) statement(start int, s *scope, open *int) int {
	i := in.skipAnnotations(start)
	word, line := in.at(i).text, in.line(i)
	switch {
	case word == "else":
		return in.compound(i+1, scope{kind: inCode})
	case word == "elif":
		from, counter := in.at(i).end, in.add(Counter{Lines: []int{line}})
		in.edits, in.claimed[line] = append(in.edits, edit{from, from, fmt.Sprintf(" %s.hit(%d) or (", in.shim, in.first+counter)}), true
		colon := in.skip(i+1, true)
		in.edits = append(in.edits, edit{in.at(colon).start, in.at(colon).start, ")"})
		return in.compound(colon, scope{kind: inCode})
	case in.at(i).kind == literal && in.at(i+1).kind == newline && s.entry.Function == "":
		return i + 1 // A string that serves as a comment.
	}
	if *open < 0 && (!in.claimed[line] || s.entry.Function != "") {
		*open = in.add(s.entry)
		at := in.at(start).start
		in.edits, s.entry = append(in.edits, edit{at, at, fmt.Sprintf("%s.hits[%d] += 1; ", in.shim, in.first+*open)}), Counter{}
	}
	if !in.claimed[line] {
		in.claimed[line], in.counters[*open].Lines = true, append(in.counters[*open].Lines, line)
	}
	if !slices.Contains([]string{"if", "while", "for", "match"}, word) {
		end := in.skip(i, false)
		// What follows these may never run.
		if slices.ContainsFunc(in.tokens[min(i, end):end], func(t token) bool {
			return slices.Contains([]string{"await", "return", "break", "continue", "assert"}, t.text)
		}) {
			*open = -1
		}
		return end
	}
	if *open = -1; word == "for" && in.at(i+2).text == ":" {
		i += 3 // That colon is the variable's.
	}
	return in.compound(in.skip(i, true), scope{kind: map[bool]int{true: inMatch, false: inCode}[word == "match"]})
}

func (in *instrumenter) add(c Counter) int {
	if c.Function == "" {
		c.Declared = 0
	}
	in.counters = append(in.counters, c)
	return len(in.counters) - 1
}
