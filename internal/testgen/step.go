package testgen

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A step is one statement of a test, and the means to run it here.
type step struct {
	code string
	run  func(*stagehand.Game)
}

// A chain is a row of method calls on the game. Its code and what is run both
// come from it, so the two cannot differ.
type chain []call

type call struct {
	method string
	args   []any
}

func game(method string, args ...any) chain { return chain{{method, args}} }

func find(selector string) chain { return game("Find", selector) }

func (c chain) then(method string, args ...any) chain {
	return append(c[:len(c):len(c)], call{method, args})
}

func (c chain) expect(method string, args ...any) chain {
	return c.then("Expect").then(method, args...)
}

func (c chain) step() step {
	code := "game"
	for _, call := range c {
		code += "." + call.method + "(" + list(call.args) + ")"
	}
	return step{code, func(g *stagehand.Game) {
		results := []reflect.Value{reflect.ValueOf(g)}
		for _, call := range c {
			args := make([]reflect.Value, len(call.args))
			for i, arg := range call.args {
				args[i] = reflect.ValueOf(arg)
			}
			results = results[0].MethodByName(call.method).Call(args)
		}
	}}
}

func list(args []any) string {
	texts, isLong := make([]string, len(args)), false
	for i, arg := range args {
		_, isLong = arg.(stagehand.Press)
		texts[i] = literal(arg)
	}
	if isLong {
		return "\n" + strings.Join(texts, ",\n") + ",\n"
	}
	return strings.Join(texts, ", ")
}

// literal writes a value as Go source.
func literal(value any) string {
	switch v := value.(type) {
	case string:
		if strings.ContainsAny(v, `"\`) && strconv.CanBackquote(v) && !strings.ContainsFunc(v, func(r rune) bool { return !strconv.IsPrint(r) }) {
			return "`" + v + "`"
		}
		return strconv.Quote(v)
	case time.Duration:
		if v%time.Second == 0 {
			return strings.TrimPrefix(fmt.Sprintf("%d*time.Second", v/time.Second), "1*")
		}
		return fmt.Sprintf("%d*time.Millisecond", v.Milliseconds())
	case stagehand.Vector2:
		return fmt.Sprintf("stagehand.Vector2{X: %v, Y: %v}", v.X, v.Y)
	case stagehand.Vector3:
		return fmt.Sprintf("stagehand.Vector3{X: %v, Y: %v, Z: %v}", v.X, v.Y, v.Z)
	case stagehand.MouseButton:
		return "stagehand." + []string{"Left", "Right", "Middle"}[v-stagehand.LeftButton] + "Button"
	case stagehand.Press:
		fields := "Key: " + literal(v.Key)
		if v.Action != "" {
			fields = "Action: " + literal(v.Action)
		}
		if v.At > 0 {
			fields += ", At: " + literal(v.At)
		}
		return "stagehand.Press{" + fields + ", For: " + literal(v.For) + "}"
	}
	return fmt.Sprint(value)
}

func rounded(number float64) float64 { return math.Round(number*100)/100 + 0 } // The sum turns -0 into 0.

func runAll(g *stagehand.Game, steps []step) {
	for _, s := range steps {
		s.run(g)
	}
}

func codeOf(steps []step) string {
	var code strings.Builder
	for _, s := range steps {
		code.WriteString(s.code + "\n")
	}
	return code.String()
}
