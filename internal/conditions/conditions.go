// Package conditions reads comparisons such as "health < 20". Unlike an
// expression, one runs no code, so it is safe in any game and on a saved clip.
package conditions

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// A Condition compares a property with a float64, a string, a bool or nil.
type Condition struct {
	Property, Comparison string
	Wanted               any
	// Exact is Wanted, or an int64 if that is a whole number, which a float64 rounds above 2^53.
	Exact any
}

var syntax = regexp.MustCompile(`^\s*([^\s<>=!()]+)(?:\s*(==|!=|<=|>=|<|>)\s*|\s+(contains)\s+)(\S.*?)\s*$`)

// Parse reads a property path, a comparison and a JSON value.
func Parse(text string) (Condition, error) {
	m := syntax.FindStringSubmatch(text)
	if m == nil {
		return Condition{}, fmt.Errorf(`%.200q is not a condition such as health < 20 or state == "idle"; the comparisons are ==, !=, <, <=, >, >= and contains`, text)
	}
	c := Condition{Property: m[1], Comparison: m[2] + m[3]}
	err := json.Unmarshal([]byte(m[4]), &c.Wanted)
	_, isNumber := c.Wanted.(float64)
	_, isText := c.Wanted.(string)
	_, isBool := c.Wanted.(bool)
	switch {
	case err != nil || !isNumber && !isText && !isBool && c.Wanted != nil:
		return c, fmt.Errorf("%.200s is not one number, text in double quotes, true, false or null", m[4])
	case strings.ContainsAny(c.Comparison, "<>") && !isNumber:
		return c, fmt.Errorf("%s needs a number, not %.200s", c.Comparison, m[4])
	case c.Comparison == "contains" && !isText:
		return c, fmt.Errorf("contains needs text in double quotes, not %.200s", m[4])
	}
	c.Exact = c.Wanted
	if n, ok := new(big.Rat).SetString(m[4]); ok && n.IsInt() && n.Num().IsInt64() {
		c.Exact = n.Num().Int64()
	}
	return c, nil
}

// Holds judges a value from [variant.Data]. The agent's world/follower.gd
// judges a watch by the same rules.
func (c Condition) Holds(value any) (bool, error) {
	if value == nil || c.Wanted == nil {
		return c.Comparison == map[bool]string{true: "==", false: "!="}[value == nil && c.Wanted == nil], nil
	}
	switch wanted := c.Wanted.(type) {
	case float64:
		if value == "nan" || value == "inf" || value == "-inf" {
			value, _ = strconv.ParseFloat(value.(string), 64)
		}
		if n, ok := value.(float64); ok {
			return c.holdsNumber(n, wanted), nil
		}
	case string:
		if text, ok := value.(string); ok && c.Comparison == "contains" {
			return strings.Contains(text, wanted), nil
		} else if ok {
			return (text == wanted) == (c.Comparison == "=="), nil
		}
	case bool:
		if b, ok := value.(bool); ok {
			return (b == wanted) == (c.Comparison == "=="), nil
		}
	}
	return false, fmt.Errorf("%s is %.200v, which cannot be compared with %#v", c.Property, value, c.Wanted)
}

func (c Condition) holdsNumber(n, wanted float64) bool {
	order := "unordered"
	switch {
	case n == wanted || n != math.Trunc(n) && n == float64(float32(wanted)): // The engine holds many fractions as float32.
		order = "="
	case n < wanted:
		order = "<"
	case n > wanted:
		order = ">"
	}
	if c.Comparison == "!=" {
		return order != "="
	}
	return strings.Contains(c.Comparison, order)
}
