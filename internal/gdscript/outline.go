package gdscript

import (
	"regexp"
	"slices"
	"strings"
)

// An Outline is what a script declares outside its functions and inner classes,
// and what it names by a path.
type Outline struct {
	ClassName string
	// Extends is a class, or a path without its quotes if ExtendsFile is set.
	Extends               string
	ExtendsFile           bool
	Vars                  []Var
	Signals, Funcs, Enums []string
	// Takes gives the least and the most arguments of each function and signal, with -1 for no limit.
	Takes map[string][2]int
	// Nodes are the paths in $A/B, %A, ^"A" and calls such as get_node("A").
	// Lookups are those that start at some other node: absolute ones, and those in
	// other.get_node("A") and find_child("A").
	// Loads are the texts that are given to load and change_scene_to_file.
	Nodes, Lookups, Loads []Mention
}

// A Var is a member variable. Its Type is "" if that is not plain to see.
type Var struct {
	Name, Type string
	Exported   bool
}

// A Mention is a path in a script.
type Mention struct {
	Path string
	Line int
}

var (
	nodeCalls = strings.Fields("get_node get_node_or_null has_node find_child NodePath")
	loadCalls = strings.Fields("load load_threaded_request change_scene_to_file")
	// headings start like an export, and apply to no variable.
	headings = strings.Fields("export_category export_group export_subgroup export_tool_button")
	unquote  = strings.NewReplacer(`"`, "", "'", "").Replace
)

// ReadOutline reads as much as it can of any text.
func ReadOutline(src string) (o Outline) {
	src = strings.TrimPrefix(src, byteOrderMark)
	l := tokenize(src)
	o.Takes = map[string][2]int{}
	top, exported, line, counted := false, false, 1, 0
	for i, t := range l {
		line, counted = line+strings.Count(src[counted:t.start], "\n"), t.start
		o.noteMention(l, i, line)
		if i == 0 || l[i-1].kind == newline && !t.nested {
			top = t.start == 0 || src[t.start-1] == '\n'
		}
		if !top || t.nested || t.kind != name || l.isMember(i) {
			continue
		}
		switch next := l.at(i + 1); t.text {
		case "class_name":
			o.ClassName = next.text
		case "extends":
			if o.Extends, o.ExtendsFile = unquote(next.text), next.kind == literal; l.at(i+2).text == "." {
				o.Extends, o.ExtendsFile = o.Extends+"."+l.at(i+3).text, false
			}
		case "var":
			o.Vars = append(o.Vars, Var{next.text, l.declaredType(i + 2), exported})
			exported, top = false, false
		case "signal":
			o.Signals = append(o.Signals, next.text)
			o.Takes[next.text] = l.parameters(i + 2)
		case "enum":
			o.Enums = append(o.Enums, next.text)
		case "func":
			o.Funcs, top = append(o.Funcs, next.text), false
			o.Takes[next.text] = l.parameters(i + 2)
		case "class":
			top = false
		default:
			exported = exported || l.at(i-1).text == "@" && strings.HasPrefix(t.text, "export") && !slices.Contains(headings, t.text)
		}
	}
	return o
}

// parameters counts those of the list that opens at i, if one does.
func (l tokens) parameters(i int) (count [2]int) {
	if l.at(i).text != "(" {
		return count
	}
	starts, end := true, l[i].partner
	for i++; i < end; i++ {
		switch t := l[i]; {
		case t.kind == newline:
		case t.partner > i: // A bracket, within a type or a default value.
			i = t.partner
		case t.text == ",":
			starts = true
		case starts && strings.HasPrefix(t.text, "."):
			return [2]int{count[0], -1}
		case starts:
			count, starts = [2]int{count[0] + 1, count[1] + 1}, false
		case t.text == "=":
			count[0]--
		}
	}
	return count
}

func (o *Outline) noteMention(l tokens, i, line int) {
	t, call := l[i], ""
	if l.at(i-1).text == "(" && (l.at(i+1).text == ")" || l.at(i+1).text == ",") {
		call = l.at(i - 2).text
	}
	switch isText := t.kind == literal && isQuote(t.text[len(t.text)-1]); {
	case t.kind == nodeRef || isText && (t.text[0] == '^' || slices.Contains(nodeCalls, call)):
		list, path := &o.Nodes, unquote(strings.TrimLeft(t.text, "$^&"))
		onOther := slices.Contains(nodeCalls, call) && l.isMember(i-2) && l.at(i-4).text != "self"
		if strings.HasPrefix(path, "/") || t.kind == literal && (onOther || call == "find_child") {
			list = &o.Lookups
		}
		*list = append(*list, Mention{path, line})
	case isText && slices.Contains(loadCalls, call) && (!l.isMember(i-2) || call != "load" || l.at(i-4).text == "ResourceLoader"):
		o.Loads = append(o.Loads, Mention{unquote(t.text), line})
	}
}

var initializer = regexp.MustCompile(`^(?:(-?\d[\d_]*)|(-?\d*\.\d*)|(true|false)|("[^"]*")|([A-Z]\w+)(?:\([^()]*\)|\.[A-Z_]+))$`)

// declaredType reads what follows a variable's name, which is at i-1.
func (l tokens) declaredType(i int) string {
	until := func(ends ...string) (text string) {
		for ; i < len(l) && (l[i].nested || l[i].kind != newline && !slices.Contains(ends, l[i].text)); i++ {
			text += l[i].text
		}
		return text
	}
	inferred := l.at(i).text == ":"
	if inferred {
		i++
		if declared := until("=", ":", ";"); declared != "" {
			return declared
		}
	}
	if l.at(i).text != "=" {
		return ""
	}
	i++
	switch m := initializer.FindStringSubmatch(until(":", ";")); {
	case m == nil:
		return ""
	case m[1] != "" && inferred:
		return "int"
	case m[1] != "" || m[2] != "":
		return "float"
	case m[3] != "":
		return "bool"
	case m[4] != "":
		return "String"
	case strings.HasSuffix(m[0], ")") || m[5] == "Color" || strings.HasPrefix(m[5], "Vector"):
		return m[5]
	}
	return ""
}
