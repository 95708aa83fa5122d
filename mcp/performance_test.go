package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func (c client) callMain(method string, args ...any) {
	c.t.Helper()
	c.ok("godot_call_method", obj{"selector": "name:Main", "method": method, "args": args})
}

func TestPerformanceTools(t *testing.T) {
	t.Parallel()
	c := launched(t, "understanding", nil)

	read := c.ok("godot_get_performance", nil)
	metrics := read["metrics"].(obj)
	assert.Len(t, metrics, 6)
	assert.Positive(t, metrics["TIME_FPS"])
	assert.Subset(t, metrics, obj{"RENDER_TOTAL_DRAW_CALLS_IN_FRAME": nil})
	assert.Contains(t, read["unavailable"].(obj)["RENDER_TOTAL_DRAW_CALLS_IN_FRAME"], "headless")
	read = c.ok("godot_get_performance", obj{"monitors": []string{"OBJECT_NODE_COUNT", "TIME_FSP"}})
	assert.Equal(t, obj{"OBJECT_NODE_COUNT": 2.0, "TIME_FSP": nil}, read["metrics"])

	c.ok("godot_set_property", obj{"selector": "name:Main", "property": "counter", "value": 0})
	checked := c.ok("godot_assert_performance", obj{"monitor": "game/counter", "threshold": 12, "statistic": "p95", "op": "eq", "warmup_ms": 50, "duration_ms": 160})
	assert.Subset(t, checked["environment"], obj{"headless": true, "render_mode": "headless", "display_server": "headless", "platform": c.eval("/root", "OS.get_name()")})
	delete(checked, "environment")
	assert.Equal(t, obj{
		"passed": true, "monitor": "game/counter", "value": 12.0, "threshold": 12.0, "op": "eq", "statistic": "p95",
		"sample_count": 10.0, "min": 3.0, "max": 12.0, "mean": 7.5, "median": 7.0, "p95": 12.0,
	}, checked)
	failed := c.fails("godot_assert_performance", obj{"monitor": "OBJECT_NODE_COUNT", "threshold": 2, "op": "lt"}, "is 2, want")
	assert.Subset(t, dataOf(t, failed), obj{"passed": false, "value": 2.0})
	c.fails("godot_assert_performance", obj{"monitor": "TIME_FSP", "threshold": 1000}, "invalid_params", `did you mean "TIME_FPS"`)
	c.fails("godot_assert_performance", obj{"monitor": "RENDER_TOTAL_DRAW_CALLS_IN_FRAME", "threshold": 1000}, "not_supported")
	c.fails("godot_assert_performance", obj{"monitor": "TIME_FPS", "threshold": 1, "sample_count": 2, "duration_ms": 100}, "not both")

	c.fails("godot_check_leaks", obj{"action": "check"}, "has been started")
	c.ok("godot_check_leaks", obj{"action": "start"})
	assert.Subset(t, c.ok("godot_check_leaks", obj{"action": "check"}), obj{"passed": true, "leaked": []any{}})
	c.callMain("add_popup", -1)
	c.callMain("drop_popup")
	leaks := dataOf(t, c.fails("godot_check_leaks", obj{"action": "check"}))
	assert.Subset(t, leaks, obj{"passed": false, "leaked_count": 2.0, "orphans_after": 2.0})
	assert.Contains(t, leaks["leaked"], obj{"class": "Panel", "orphan": true, "count": 1.0, "examples": []any{"Popup"}})
}
