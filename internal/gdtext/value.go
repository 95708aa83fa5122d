package gdtext

import (
	"strings"
)

// maxDepth bounds how deeply values nest.
const maxDepth = 1000

// A Kind is one form of Godot's syntax for values.
type Kind uint8

// The kinds.
const (
	Null       Kind = iota
	Bool            // true
	Number          // 1, -2.5e3, inf
	String          // "text"
	StringName      // &"text"
	HexColor        // #ff8800
	Array           // [1, 2]
	Dictionary      // {"a": 1}
	Call            // Vector2(1, 2), Array[int]([1])
	Object          // Object(InputEventKey, "keycode": 65)
	Name            // the int of Array[int]
)

// A Value is a parsed value.
type Value struct {
	Kind Kind
	// Text is a string's content, the name of a call, an object's class, or else the value as written.
	Text string
	// Types are what a call has in square brackets.
	Types []Value
	// Items are elements or arguments. In a dictionary or an object, keys and values alternate.
	Items []Value
}

// ParseValue reads a text that is exactly one value. It checks the syntax, and
// not whether a call names a type. Its error is a [*SyntaxError].
func ParseValue(text string) (v Value, err error) {
	p := &parser{text: text}
	if err = p.value(&v, 0); err == nil {
		if p.peek(); p.at < len(text) {
			err = p.expected("the end of the value")
		}
	}
	return v, err
}

// String writes v on one line.
func (v Value) String() string {
	var out strings.Builder
	v.write(&out)
	return out.String()
}

func (v Value) write(out *strings.Builder) {
	list := func(open string, items []Value, shut string) {
		out.WriteString(open)
		for i, item := range items {
			if i%2 == 1 && (v.Kind == Dictionary || v.Kind == Object) {
				out.WriteString(": ")
			} else if i > 0 {
				out.WriteString(", ")
			}
			item.write(out)
		}
		out.WriteString(shut)
	}
	switch v.Kind {
	case Null:
		out.WriteString("null")
	case String:
		out.WriteString(Quote(v.Text))
	case StringName:
		out.WriteString("&" + Quote(v.Text))
	case Array:
		list("[", v.Items, "]")
	case Dictionary:
		list("{", v.Items, "}")
	case Object:
		list("Object("+v.Text+",", v.Items, ")")
	case Call:
		if out.WriteString(v.Text); len(v.Types) > 0 {
			list("[", v.Types, "]")
		}
		list("(", v.Items, ")")
	default:
		out.WriteString(v.Text)
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 26 || c == '_' }

func (p *parser) while(is func(byte) bool) string {
	start := p.at
	for p.at < len(p.text) && is(p.text[p.at]) {
		p.at++
	}
	return p.text[start:p.at]
}

func (p *parser) word() string {
	p.peek()
	return p.while(isWordByte)
}

func (p *parser) next(either string) bool {
	if p.at < len(p.text) && (p.text[p.at] == either[0] || p.text[p.at] == either[len(either)-1]) {
		p.at++
		return true
	}
	return false
}

// value reads one value into v, or only checks it if v is nil.
func (p *parser) value(v *Value, depth int) (err error) {
	c := p.peek()
	start, kind := p.at, Number
	switch {
	case depth > maxDepth:
		return p.fail(start, "values are nested more than %d deep", maxDepth)
	case isDigit(c) || c == '-':
		err = p.number()
	case c == '"':
		kind, err = String, p.quoted()
	case (c == '&' || c == '@') && strings.HasPrefix(p.text[start+1:], `"`):
		p.at++
		kind, err = StringName, p.quoted()
	case c == '#':
		p.at++
		if digits := p.while(isWordByte); strings.Trim(digits, "0123456789abcdefABCDEF") != "" || len(digits) < 3 || len(digits) > 8 || len(digits) == 5 || len(digits) == 7 {
			return p.fail(start, "#%.20s is not a colour", digits)
		}
		kind = HexColor
	case c == '[':
		p.at++
		return p.items(v.become(Array, ""), ']', false, depth)
	case c == '{':
		p.at++
		return p.items(v.become(Dictionary, ""), '}', true, depth)
	default:
		switch word := p.word(); word {
		case "":
			return p.expected("a value")
		case "null", "nil":
			return nil
		case "true", "false":
			kind = Bool
		case "inf", "inf_neg", "nan":
		default:
			return p.call(v, word, depth)
		}
	}
	if v != nil && err == nil {
		if v.become(kind, p.text[start:p.at]); kind == String || kind == StringName {
			v.Text = Unquote(v.Text)
		}
	}
	return err
}

func (v *Value) become(kind Kind, text string) *Value {
	if v != nil {
		v.Kind, v.Text = kind, text
	}
	return v
}

func (p *parser) number() error {
	start := p.at
	if p.next("-") && strings.HasPrefix(p.text[p.at:], "inf") {
		p.at += len("inf")
	} else if p.while(isDigit) == "" {
		p.at = start
		return p.expected("a number")
	} else {
		if p.next(".") {
			p.while(isDigit)
		}
		if p.next("eE") {
			p.next("+-")
			p.while(isDigit)
		}
	}
	if p.at < len(p.text) && (isWordByte(p.text[p.at]) || p.text[p.at] == '.') {
		p.at = start
		return p.expected("a number")
	}
	return nil
}

func (p *parser) call(v *Value, name string, depth int) error {
	start := p.at
	v.become(Call, name)
	if (name == "Array" || name == "Dictionary") && p.take('[') {
		for more := true; more; more = p.take(',') {
			t := Value{Kind: Name, Text: p.word()}
			if t.Text == "" {
				return p.expected("a type")
			}
			if p.take('(') { // A script, as in Array[ExtResource("1")].
				if err := p.items(t.become(Call, t.Text), ')', false, depth); err != nil {
					return err
				}
			}
			if v != nil {
				v.Types = append(v.Types, t)
			}
		}
		if !p.take(']') {
			return p.expected(`"]"`)
		}
	}
	if !p.take('(') {
		return p.fail(start, "%.40s is not a value: text needs double quotes", name)
	}
	if name == "Object" {
		class := p.word()
		if v.become(Object, class); class == "" || !p.take(',') && p.peek() != ')' {
			return p.expected("a class and a comma")
		}
	}
	return p.items(v, ')', name == "Object", depth)
}

func (p *parser) items(v *Value, shut byte, pairs bool, depth int) error {
	start := p.at
	for n := 0; n%2 == 1 && pairs || !p.take(shut); n++ {
		var item *Value
		if v != nil {
			v.Items = append(v.Items, Value{})
			item = &v.Items[n]
		}
		if err := p.value(item, depth+1); err != nil {
			return err
		}
		if end := p.at; pairs && n%2 == 0 {
			if !p.take(':') {
				return p.expected(`":"`)
			}
		} else if !p.take(',') && p.peek() != shut {
			return p.fail(end, `expected "," or the "%c" that closes what line %d opens`, shut, p.lineAt(start))
		}
	}
	return nil
}

// ReplaceCalls calls replace with the argument of each name("argument") in a
// well-formed value, and puts a result that differs in its place.
func ReplaceCalls(value, name string, replace func(argument string) string) string {
	if !strings.Contains(value, name) {
		return value
	}
	var out strings.Builder
	p, copied := &parser{text: value}, 0
	for c := p.peek(); p.at < len(value); c = p.peek() {
		if c == '"' {
			_ = p.quoted() // It is well-formed.
		} else if word := p.word(); word == "" {
			p.at++
		} else if word == name && p.take('(') {
			p.peek()
			start, argument := p.at, Value{}
			if p.value(&argument, 0) != nil {
				continue
			}
			if changed := replace(argument.Text); changed != argument.Text {
				out.WriteString(value[copied:start] + Quote(changed))
				copied = p.at
			}
		}
	}
	if copied == 0 {
		return value
	}
	return out.String() + value[copied:]
}

// Only returns the argument of a value that is just name("argument"), as Godot writes that.
func Only(value, name string) (argument string, ok bool) {
	rest, named := strings.CutPrefix(value, name)
	rest, opened := strings.CutPrefix(rest, `("`)
	argument, closed := strings.CutSuffix(rest, `")`)
	return argument, named && opened && closed && strings.IndexByte(argument, '"') < 0 && strings.IndexByte(argument, '\\') < 0
}

// Arguments lists the argument of each name("argument") in a well-formed value.
func Arguments(value, name string) (list []string) {
	ReplaceCalls(value, name, func(argument string) string {
		list = append(list, argument)
		return argument
	})
	return list
}
