package gdscript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Rules say which calls to redirect. Each maps to an expression, on one line,
// that names the replacement.
type Rules struct {
	// Members are keyed like "Time.get_ticks_msec". The replacement is a
	// function that takes the same arguments.
	Members map[string]string
	// Functions are global functions, replaced in the same way.
	Functions map[string]string
	// Methods are keyed by name, and apply to calls without arguments on any
	// receiver. The replacement is a function that takes the receiver.
	Methods map[string]string
	// Only limits some of the Methods, for a game that has methods of its own by
	// those names: to a [Statement], or to a call on the result of the named one.
	Only map[string]string
	// Bases are classes that are replaced after "extends".
	Bases map[string]string
}

// Statement, in [Rules.Only], stands for a call whose result is not used.
const Statement = ";"

// An edit replaces src[start:end].
type edit struct {
	start, end int
	text       string
}

// Rewrite applies the rules to a script. Every line keeps its number.
func (r Rules) Rewrite(src string) string {
	list := tokenize(src)
	var edits []edit
	for i, t := range list {
		if t.kind != name || list.at(i-1).text == "func" || list.at(i-1).text == "signal" {
			continue
		}
		member, called := list.isMember(i), list.at(i+1).text == "("
		if to, ok := r.Members[t.text+"."+list.at(i+2).text]; ok && !member && list.at(i+1).text == "." {
			end := list[i+2].end
			edits = append(edits, edit{t.start, end, to + continuations(src[t.start:end])})
		} else if to, ok := r.Bases[t.text]; ok && list.at(i-1).text == "extends" {
			edits = append(edits, edit{t.start, t.end, to})
		} else if to, ok := r.Functions[t.text]; ok && !member && called {
			edits = append(edits, edit{t.start, t.end, to})
		} else if to, ok := r.Methods[t.text]; ok && called && list.at(i+2).text == ")" {
			if only, limited := r.Only[t.text]; !limited || list.fits(i, only) {
				edits = append(edits, list.wrap(src, i, to)...)
			}
		}
	}
	return apply(src, edits)
}

// wrap turns the call x.method(), whose name is token i, into to(x).
func (l tokens) wrap(src string, i int, to string) []edit {
	end := l[i+2].end
	if !l.isMember(i) {
		if l.declares(l[i].text) {
			return nil
		}
		return []edit{{l[i].start, end, to + "(self" + continuations(src[l[i].start:end]) + ")"}}
	}
	dot := l.before(i)
	first := l.chainStart(l.before(dot))
	if first < 0 || l[first].text == "super" || l.at(first-1).text == "await" {
		return nil
	}
	return []edit{
		{l[first].start, l[first].start, to + "("},
		{l[dot].start, end, continuations(src[l[dot].start:end]) + ")"},
	}
}

// fits reports whether the call whose name is token i is what [Rules.Only] asks for.
func (l tokens) fits(i int, only string) bool {
	if only != Statement {
		return l.isMember(i) && l.at(i-2).text == ")" && l.at(l.at(i-2).partner-1).text == only
	}
	first := l.chainStart(i + 2)
	if first < 0 || l[first].nested {
		return false
	}
	return slices.Contains([]string{"", "\n", ":", ";"}, l.at(first-1).text) && slices.Contains([]string{"", "\n", ";"}, l.at(i+3).text)
}

var declaration = regexp.MustCompile(`\bfunc\s+(\w+)\s*\([^)]*\)\s*(?:->\s*([\w.]+))?`)

// Declared returns "name -> type" for each function in a script or scene that has
// one of these names. The type is empty where the script gives none.
func Declared(src string, names []string) (found []string) {
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(src, name) }) {
		for _, m := range declaration.FindAllStringSubmatch(src, -1) {
			if slices.Contains(names, m[1]) {
				found = append(found, m[1]+" -> "+m[2])
			}
		}
	}
	return found
}

func (l tokens) declares(function string) bool {
	for i, t := range l {
		if t.text == "func" && l.at(i+1).text == function {
			return true
		}
	}
	return false
}

// continuations keeps the line count of code that an edit removes.
func continuations(removed string) string {
	return strings.Repeat("\\\n", strings.Count(removed, "\n"))
}

func apply(src string, edits []edit) string {
	if len(edits) == 0 {
		return src
	}
	// Where wrappers open at one place, the one made last is the outermost.
	slices.Reverse(edits)
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out strings.Builder
	at := 0
	for _, e := range edits {
		if e.start >= at {
			out.WriteString(src[at:e.start])
			if e.start == e.end && e.start > at && isWordByte(src[e.start-1]) {
				out.WriteByte(' ') // As in if(a).b()
			}
			out.WriteString(e.text)
			at = e.end
		}
	}
	return out.String() + src[at:]
}

var (
	builtInScript = regexp.MustCompile(`(?m)^script/source = "((?s:[^"\\]|\\.)*)"`)
	unescapeScene = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\r`, "\r")
	escapeScene   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// RewriteScene applies the rules to the scripts that are built into a .tscn or
// .tres file.
func (r Rules) RewriteScene(src string) string {
	return editBuiltIn(src, func(script string, _ int) string { return r.Rewrite(script) })
}

// editBuiltIn replaces each built-in script with what change makes of it. change
// also gets the script's offset.
func editBuiltIn(src string, change func(script string, at int) string) string {
	if !strings.Contains(src, "script/source") {
		return src
	}
	var edits []edit
	for _, m := range builtInScript.FindAllStringSubmatchIndex(src, -1) {
		script := unescapeScene.Replace(src[m[2]:m[3]])
		if rewritten := change(script, m[2]); rewritten != script {
			edits = append(edits, edit{m[2], m[3], escapeScene.Replace(rewritten)})
		}
	}
	return apply(src, edits)
}

// Quote writes s as a GDScript string.
func Quote(s string) string {
	return `"` + strings.ReplaceAll(escapeScene.Replace(s), "\n", `\n`) + `"`
}

// GlobalClass returns the part of a script that Godot's list of global classes
// depends on, or "" if it has no class_name.
func GlobalClass(src string) string {
	if !strings.Contains(src, "class_name") {
		return ""
	}
	var head []string
	named, keep := false, false
	for _, t := range tokenize(src) {
		named = named || t.text == "class_name"
		keep = t.kind != newline && (keep || slices.Contains([]string{"class_name", "extends", "tool", "abstract"}, t.text))
		if keep {
			head = append(head, t.text)
		}
	}
	if !named {
		return ""
	}
	return strings.Join(head, " ")
}
