package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
)

// plain returns a value as encoding/json would read it back, with each number a json.Number.
func plain(value any) (read any) {
	if data, err := json.Marshal(value); err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		_ = decoder.Decode(&read) // It has just been written.
	}
	return read
}

// A nearness says whether two numbers that are not both whole count as one.
type nearness func(a, b float64) bool

// loosely is that of an assertion.
func loosely(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(1, math.Abs(a), math.Abs(b)) }

// asStored is that of a wait. It allows only for the engine keeping a number as a float32.
func asStored(a, b float64) bool { return float64(float32(a)) == b || float64(float32(b)) == a }

func (near nearness) order(a, b json.Number) int {
	wholeA, errA := a.Int64()
	if wholeB, errB := b.Int64(); errA == nil && errB == nil {
		return cmp.Compare(wholeA, wholeB)
	}
	x, _ := a.Float64() // One that is too large becomes infinite.
	y, _ := b.Float64()
	if near(x, y) {
		return 0
	}
	return cmp.Compare(x, y)
}

// compare applies an operator to two plain values. It fails if their types do not suit it.
func compare(operator string, actual, expected any, near nearness) (bool, error) {
	equal := func(value any) bool {
		return gocmp.Equal(value, expected, gocmp.Comparer(func(a, b json.Number) bool { return near.order(a, b) == 0 }))
	}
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
		a, isNumber := actual.(json.Number)
		if b, both := expected.(json.Number); both && isNumber {
			return near.order(a, b) == map[string]int{"less_than": -1, "greater_than": 1}[operator], nil
		}
	}
	return false, fmt.Errorf("%s cannot compare %s with %s", operator, shown(actual), shown(expected))
}

func shown(value any) string {
	data, _ := plainjson.Marshal(value, "") // It came from JSON.
	return fmt.Sprintf("%.200s", strings.TrimSpace(string(data)))
}
