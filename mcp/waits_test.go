package mcp_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWaits(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", nil)
	property := func(selector, name, operator string, expected any) obj {
		return obj{"selector": selector, "property": name, "operator": operator, "expected_value": expected, "timeout_ms": 1500}
	}
	assert.Subset(t, c.ok("godot_wait_for_property", property("name:Main", "frames", "greater_than", "40")), obj{"success": true, "found": true, "met_condition": true})
	assert.Equal(t, 41.0, c.get("name:Main", "frames"), "it stops on the exact frame")
	c.ok("godot_click", obj{"selector": "text=Start"})
	c.ok("godot_wait_for_property", property("%Score", "text", "contains", "10"))
	c.ok("godot_wait_for_property", property("name:Swatch", "position", "equals", obj{"x": 300, "y": 100}))
	c.ok("godot_wait_for_property", obj{"selector": "name:Boss", "property": "team", "operator": "exists"})
	c.fails("godot_wait_for_property", property("name:Main", "starts", "less_than", 1), "code=timeout", "it is 1")
	c.fails("godot_wait_for_property", property("name:Main", "strats", "not_equals", 1), "code=timeout", "no such property")
	c.fails("godot_wait_for_property", property("name:Nobody", "x", "equals", 1), "code=timeout", "no node matches")
	c.fails("godot_wait_for_property", obj{"selector": "name:Main", "property": "x", "operator": "equals", "expected": 1}, `did you mean "expected_value"?`)

	assert.Equal(t, true, c.ok("godot_wait_for_node", obj{"selector": "text=Start", "state": "visible"})["visible"])
	assert.Equal(t, true, c.ok("godot_wait_for_node", obj{"selector": "name:OldStart"})["found"])
	c.fails("godot_wait_for_node", obj{"selector": "name:OldStart", "state": "visible", "timeout_ms": 100}, "code=timeout", "it is hidden")
	c.fails("godot_wait_for_node", obj{"selector": "name:Boss", "state": "removed", "timeout_ms": 100}, "still there")
	c.eval("name:Boss", "get_tree().create_timer(2).timeout.connect(queue_free)")
	assert.Equal(t, true, c.ok("godot_wait_for_node", obj{"selector": "name:Boss", "state": "removed"})["removed"])
	c.fails("godot_wait_for_node", obj{"selector": "x", "timeout_ms": 60001}, "timeout_ms: must be at most 60000")

	c.eval("name:Main", "get_tree().create_timer(0.5).timeout.connect(started.emit.bind(7, null))")
	heard := c.ok("godot_wait_for_signal", obj{"selector": "name:Main", "signal_name": "started"})
	assert.Equal(t, []any{7.0, nil}, heard["args"])
	assert.InDelta(t, 500, heard["elapsed_ms"], 20)
	c.fails("godot_wait_for_signal", obj{"selector": "name:Main", "signal_name": "started", "timeout_ms": 100}, "wait_signal failed", "code=timeout")
	c.fails("godot_wait_for_signal", obj{"selector": "name:Main", "signal_name": "statred"}, "code=invalid_params")
	c.fails("godot_wait_for_signal", obj{"selector": "name:Nobody", "signal_name": "x"}, "code=node_not_found")
}

func TestAWaitComparesExactly(t *testing.T) {
	t.Parallel()
	c := launched(t, "values", nil)
	c.eval("name:Main", `(func(): real = 1000000.5; whole = 9007199254740993; rotation = 0.1).call()`)
	holds := func(property, operator string, expected any) bool {
		return !c.call("godot_wait_for_property", obj{"selector": "name:Main", "property": property, "operator": operator, "expected_value": expected, "timeout_ms": 1}).IsError
	}
	assert.False(t, holds("real", "equals", 1000000))
	assert.True(t, holds("real", "greater_than", 1000000))
	assert.False(t, holds("whole", "equals", 9007199254740992))
	assert.True(t, holds("whole", "equals", 9007199254740993))
	assert.True(t, holds("rotation", "equals", 0.1))
}

func TestAWaitGivesWayToTheCallThatEndsIt(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", obj{"clock": nil})
	var waiter sync.WaitGroup
	waiter.Go(func() {
		c.ok("godot_wait_for_signal", obj{"selector": "name:Main", "signal_name": "started", "timeout_ms": 60000})
	})
	for c.eval("name:Main", "started.get_connections().size()") == 0.0 {
		c.step(1)
	}
	c.ok("godot_click", obj{"selector": "text=Start"})
	waiter.Wait()
	assert.Equal(t, 0.0, c.eval("name:Main", "started.get_connections().size()"))
}
