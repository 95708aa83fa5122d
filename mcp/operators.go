package mcp

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// plain returns a value as encoding/json would read it back.
func plain(value any) (read any) {
	if data, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(data, &read) // It has just been written.
	}
	return read
}

// near reports whether two numbers count as one, given that the
// engine keeps most numbers as float32.
func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(1, math.Abs(a), math.Abs(b)) }

// sameNumber holds whole numbers to be exactly themselves, however large.
var sameNumber = cmp.Comparer(func(a, b float64) bool { return a == b || (a != math.Trunc(a) || b != math.Trunc(b)) && near(a, b) })

// compare applies an operator to two JSON values. It fails if their types do not suit it.
func compare(operator string, actual, expected any) (bool, error) {
	equal := func(value any) bool { return cmp.Equal(value, expected, sameNumber) }
	switch operator {
	case "exists":
		return actual != nil, nil
	case "equals", "not_equals":
		return equal(actual) == (operator == "equals"), nil
	case "contains":
		text, isText := expected.(string)
		switch within := actual.(type) {
		case []any:
			return slices.ContainsFunc(within, equal), nil
		case string:
			if isText {
				return strings.Contains(within, text), nil
			}
		case map[string]any:
			if _, has := within[text]; isText {
				return has, nil
			}
		}
	default:
		a, isNumber := actual.(float64)
		if b, both := expected.(float64); both && isNumber {
			return !equal(a) && (a > b) == (operator == "greater_than"), nil
		}
	}
	return false, fmt.Errorf("%s cannot compare %s with %s", operator, shown(actual), shown(expected))
}

func shown(value any) string {
	data, _ := Marshal(value, "") // It came from JSON.
	return fmt.Sprintf("%.200s", strings.TrimSpace(string(data)))
}
