package gdscript

import (
	"errors"
	"fmt"
	"strings"
)

// Subject is the variable that holds the node for which an [Expression] is evaluated.
const Subject = "_stagehand_self"

// An Expression is GDScript that is ready to be compiled apart from its node.
type Expression struct {
	// Pieces alternate between code and a free name. The agent, which knows the
	// node, puts [Subject] before each name that is one of its members.
	Pieces []string
	// IsCall is true if the whole expression is one call, which may be a
	// coroutine or return nothing.
	IsCall bool
}

// ParseExpression finds the free names of src, and points self, $Path and
// %Name at [Subject].
func ParseExpression(src string) (Expression, error) {
	src = strings.TrimSpace(src)
	list := tokenize(src)
	if len(list) == 0 {
		return Expression{}, errors.New("the expression is empty")
	}
	bound := list.boundNames()
	var pieces []string
	var code strings.Builder
	at := 0
	for i, t := range list {
		if t.kind == other && t.partner < 0 && strings.Contains("()[]{}", t.text) {
			return Expression{}, fmt.Errorf("the %q at column %d has no partner", t.text, len([]rune(src[:t.start]))+1)
		}
		code.WriteString(src[at:t.start])
		at = t.end
		switch {
		case t.kind == nodeRef:
			path := strings.NewReplacer("$", "", `"`, "", "'", "").Replace(t.text)
			code.WriteString(Subject + ".get_node(" + Quote(path) + ")")
		case t.text == "self" && !list.isMember(i):
			code.WriteString(Subject)
		case list.isFree(i) && !bound[t.text]:
			pieces = append(pieces, code.String(), t.text)
			code.Reset()
		default:
			code.WriteString(t.text)
		}
	}
	last := len(list) - 1
	isCall := list[last].text == ")" && list[last].partner > 0 && list.chainStart(last) == 0
	return Expression{append(pieces, code.String()), isCall}, nil
}

// isFree reports whether token i is a name that is looked up in scope, and not
// a member, a type, or the key in {key = value}.
func (l tokens) isFree(i int) bool {
	if l[i].kind != name || l.isMember(i) || !l.endsValue(i) {
		return false
	}
	switch l.at(l.before(i)).text {
	case "is", "as", "->":
		return false
	case "{", ",":
		return l.at(i+1).text != "="
	}
	return true
}

// boundNames returns the parameters and variables of the lambdas in l.
func (l tokens) boundNames() map[string]bool {
	bound := map[string]bool{}
	for i, t := range l {
		switch t.text {
		case "var", "for":
			bound[l.at(i+1).text] = true
		case "func":
			open := i + 1
			if l.at(open).kind == name {
				bound[l[open].text] = true
				open++
			}
			for p := open + 1; p < l.at(open).partner; p++ {
				if previous := l.before(p); previous == open || l[previous].text == "," {
					bound[l[p].text] = true
				}
				p = max(p, l[p].partner)
			}
		}
	}
	return bound
}
