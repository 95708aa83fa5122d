package mcp

import (
	"encoding/json"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type assertPropertyArgs struct {
	propertyArgs
	Operator string          `json:"operator" need:"" enum:"equals,not_equals,greater_than,less_than,contains,exists"`
	Expected json.RawMessage `json:"expected" doc:"Needed unless the operator is exists."`
}

func (a assertPropertyArgs) Check() error {
	return needOne(a.Operator == "exists" || a.Expected != nil, "expected")
}

type assertCountArgs struct {
	Selector Selector `json:"selector" need:""`
	Operator string   `json:"operator" need:"" enum:"equals,not_equals,greater_than,less_than"`
	Expected float64  `json:"expected" need:""`
}

var assertOperations = []Operation{
	OnGame(Operation{Action: "assert_property", Method: "get_property", Tier: Reads, codes: propertyCodes, Doc: "Read a property once, and compare it."},
		func(_ *Call, g *stagehand.Game, a assertPropertyArgs) (any, error) {
			actual, err := a.read(g)
			if err != nil {
				return nil, err
			}
			return verdict(Fields{"selector": a.Selector, "property": a.Property}, a.Property+" of "+string(a.Selector), a.Operator, actual, a.Expected)
		}),

	OnGame(Operation{Action: "assert_node_count", Method: "query_nodes", Tier: Reads, Doc: "Count the matches once, and compare that."},
		func(_ *Call, g *stagehand.Game, a assertCountArgs) (any, error) {
			return verdict(Fields{"selector": a.Selector}, "the count of "+string(a.Selector), a.Operator, a.Selector.all(g).Count(), a.Expected)
		}),
}

func verdict(result Fields, subject, operator string, actual, expected any) (any, error) {
	passed, err := compare(operator, plain(actual), plain(expected), loosely)
	if err != nil {
		return nil, err
	}
	if merged(result, Fields{"operator": operator, "expected": expected, "actual": actual, "passed": passed}); !passed {
		return result, failure.Assertion.Errorf("%s is %s, want %s %s", subject, shown(actual), operator, shown(expected))
	}
	return result, nil
}
