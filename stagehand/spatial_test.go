package stagehand_test

import (
	"fmt"
	"math"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func xy(x, y float64) map[string]any { return map[string]any{"x": x, "y": y} }

func builtScene(game *Game) *Game {
	game.Find("name:Main").Call("build_2d")
	game.Find("name:Main").Call("build_3d")
	return game.Step(2)
}

// hitList gives each hit as its name and its distance.
func hitList(hits Hits) (list []string) {
	for _, hit := range hits.Hits {
		list = append(list, fmt.Sprintf("%s %.4g", path.Base(hit.Path), hit.Distance))
	}
	return list
}

func TestSnapshotsAndChanges(t *testing.T) {
	t.Parallel()
	game := builtScene(headless(t, "understanding"))
	frame, enemies := game.Frame(), game.Find("group:enemies")
	fails(t, game, ErrInvalid, func(g *Game) { g.Changes(1) }, "no snapshot")

	all := game.Snapshot(Listing{})
	assert.Equal(t, []int{frame, 21, 21, 3}, []int{all.Frame, all.Count, all.Omitted, all.Classes.Counts["CharacterBody2D"]})
	assert.Empty(t, all.Nodes)
	assert.Equal(t, map[string]int{"enemies": 2}, all.Groups.Counts)
	assert.Equal(t, map[string]any{"x": 0.0, "y": 0.0, "width": 200.0, "height": 80.0}, all.Bounds["bounds_2d"])
	require.Len(t, all.Cameras, 1)
	assert.Equal(t, "/root/Main/Eye", all.Cameras[0].Path)

	page := enemies.Snapshot(Listing{Limit: 1, Offset: 1, Properties: []string{"health", "bag.coins"}})
	assert.Equal(t, []NodeState{{Path: "/root/Main/Close", Class: "CharacterBody2D", Values: map[string]any{
		"global_position": xy(0, 80), "global_rotation": 0.0, "velocity": xy(0, 0), "visible_in_tree": true, "health": 3.0, "bag.coins": 0.1,
		"world_box":   map[string]any{"x": -10.0, "y": 70.0, "width": 20.0, "height": 20.0},
		"screen_rect": map[string]any{"x": 0.0, "y": 70.0, "width": 10.0, "height": 20.0},
	}}}, page.Nodes)
	assert.Equal(t, 1, page.Omitted)
	crate := game.Find("name:Crate5").Snapshot(Listing{Limit: 1}).Nodes[0]
	z, _ := crate.Get("world_box.position.z")
	assert.Equal(t, -5.5, z)
	assert.Contains(t, crate.Values, "screen_rect")
	assert.Equal(t, frame, game.Frame())

	game.Find("name:Far").Set("health", 2).Set("position.x", 210)
	game.Find("name:Close").Call("queue_free")
	game.Find("name:Main").Call("spawn", "New")
	game.Step(1)
	changes := enemies.Changes(10)
	assert.Equal(t, []NodeChange{{
		Path: "/root/Main/Far", Before: map[string]any{"health": 3.0, "global_position": xy(200, 0)}, After: map[string]any{"health": 2.0, "global_position": xy(210, 0)},
	}}, changes.Changed, "a node that was not listed is compared too")
	assert.Equal(t, []string{"/root/Main/New", "/root/Main/Close"}, []string{changes.Added[0].Path, changes.Removed[0].Path})
	assert.Equal(t, Changes{Since: frame + 1, Frame: frame + 1, Added: []NodeState{}, Removed: []NodeState{}, Changed: []NodeChange{}}, enemies.Changes(10))
	whole := game.Changes(1)
	assert.Equal(t, []int{3, 3, 3, 6}, []int{whole.AddedCount, whole.RemovedCount, whole.ChangedCount, whole.Omitted})

	fails(t, game, ErrUnknown, func(g *Game) { g.Snapshot(Listing{Properties: []string{"helth"}}) }, `did you mean "health"`)
	fails(t, game, ErrUnknown, func(g *Game) { g.Snapshot(Listing{Properties: []string{"position.q"}}) }, `"q"`)
	fails(t, game, ErrUnknown, func(g *Game) { g.Find("class:Sprit2D").Snapshot(Listing{}) })
	fails(t, game, ErrInvalid, func(g *Game) { g.Snapshot(Listing{Limit: 501}) }, "500")
}

func TestSpatialQueries(t *testing.T) {
	t.Parallel()
	game := builtScene(headless(t, "understanding"))
	player, eye, bodies := game.Find("name:Player"), game.Find("name:Eye"), game.Find("class:CollisionObject2D")

	assert.Equal(t, []string{"Zone 50", "Close 80", "Wall 100"}, hitList(bodies.Near(player, 100, 10)))
	nearest := game.Find("group:enemies").Near(Vector2{X: 190}, math.Inf(1), 1)
	assert.Equal(t, []string{"Far 10"}, hitList(nearest))
	assert.Equal(t, 1, nearest.Omitted)
	assert.Zero(t, game.Near(player, 49, 10).Count, "neither the player's parts nor the interface are near it")
	assert.Equal(t, 3, game.Near(Vector2{}, 49, 10).Count)
	assert.Equal(t, []string{"Crate5 5", "Crate12 12"}, hitList(game.Find("name:Crate*").Near(eye, 12, 10)))

	ray := game.Ray(player, game.Find("name:Far"), 0, 10)
	assert.Equal(t, []string{"Zone 40", "Wall 90", "Far 190"}, hitList(ray))
	assert.Equal(t, []bool{true, false}, []bool{ray.Hits[0].Area, ray.Hits[1].Area})
	assert.Equal(t, [][]float64{{90, 0}, {-1, 0}}, [][]float64{ray.Hits[1].Point, ray.Hits[1].Normal})
	assert.Equal(t, []string{"Wall 90"}, hitList(game.Ray(Vector2{}, Vector2{X: 500}, 2, 10)))
	assert.Equal(t, []string{"Crate12 7.5", "Crate5 14.5"}, hitList(game.Ray(Vector3{Z: -20}, eye, 0, 10)))
	assert.Zero(t, game.Ray(player, Vector2{Y: -500}, 0, 10).Count)

	fails(t, game, ErrInvalid, func(g *Game) { g.Ray(Vector2{}, Vector3{}, 0, 1) }, "2D")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Crate*").Near(Vector2{}, 1, 1) }, "2D")
	fails(t, game, ErrInvalid, func(g *Game) { g.Near(g.Find("name:Main"), 1, 1) }, "no place")
	fails(t, game, ErrInvalid, func(g *Game) { g.Near(Vector2{X: math.NaN()}, 1, 1) }, "finite")
	fails(t, game, ErrInvalid, func(g *Game) { g.Near(Vector2{}, -1, 1) }, "negative")
	fails(t, game, ErrNotFound, func(g *Game) { g.Ray(Vector2{}, g.Find("name:Playr"), 0, 1) }, "Player")
}

func TestWatchesOfProperties(t *testing.T) {
	t.Parallel()
	game := builtScene(headless(t, "understanding", brief))
	enemies, start := game.Find("group:enemies"), game.Frame()
	health, low, late := enemies.WatchProperty("health"), enemies.WatchCondition("health <= 2"), game.Find("name:Late").WatchProperty("state")
	assert.Zero(t, late.Count())
	fails(t, game, ErrNotFound, func(g *Game) { g.WatchByID(late.ID()).Expect().Not().ToHaveSeen("dead") })

	game.Find("name:Far").Set("pace", Vector2{Y: 2})
	game.Step(11)
	game.Find("name:Far").Set("pace", Vector2{}).Set("health", 3)
	game.Find("name:Main").Call("spawn", "Late")
	game.Step(1)
	told := func(w *Watch) (list []string) {
		for _, event := range w.Events() {
			list = append(list, fmt.Sprint(event.Frame-start, " ", event.Args))
		}
		return list
	}
	const far = "CharacterBody2D(/root/Main/Far)"
	assert.Equal(t, []string{"5 [2 " + far + "]", "10 [1 " + far + "]", "12 [3 " + far + "]", "12 [3 CharacterBody2D(/root/Main/Late)]"}, told(health))
	assert.Equal(t, []string{"5 [true " + far + " 2]", "12 [false " + far + " 3]"}, told(low))
	late.Expect().ToHaveSeen("idle")

	game.StopWatch(health)
	fails(t, game, ErrInvalid, func(g *Game) { g.WatchByID(health.ID()).Count() }, "stopped")
	fails(t, game, ErrUnknown, func(g *Game) { g.Find("group:enemies").WatchProperty("helth") }, `did you mean "health"`)
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("group:enemies").WatchCondition("state > 1") }, "String")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("group:enemies").WatchCondition("health < 1 or true") }, "not one number")
}

func TestAnOverfullWatchProvesNothing(t *testing.T) {
	t.Parallel()
	game := headless(t, "understanding", brief)
	counter := game.Find("name:Main").WatchProperty("counter")
	game.Step(10_010)
	fails(t, game, ErrInvalid, func(g *Game) { g.WatchByID(counter.ID()).Expect().Not().ToHaveSeen(10_005) }, "first 10,000")
}

func BenchmarkUnderstandingALargeTree(b *testing.B) {
	game := headless(b, "large")
	main := game.Find("name:Main")
	main.Call("build", 50_000)
	main.Set("churning", true)
	run := func(name string, f func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				game.Step(1)
				f()
			}
		})
	}
	run("frame", func() {})
	run("snapshot", func() { game.Snapshot(Listing{Limit: 500}) })
	run("changes", func() { game.Changes(500) })
	run("nearest", func() { game.Near(Vector2{X: 5}, math.Inf(1), 10) })
	run("ray", func() { game.Ray(Vector2{}, Vector2{X: 5}, 0, 10) })
	run("leak check", func() { game.StartLeakCheck("").Leaks("") })
	watch := game.Find("name:N7_*").WatchProperty("position")
	run("frame with a watch", func() {})
	game.StopWatch(watch)
	game.StartDashcam(Dashcam{})
	run("frame with the dashcam", func() {})
	game.StopDashcam().StartDashcam(Dashcam{Nodes: game.Find("class:Node2D"), Length: time.Second})
	run("frame with the dashcam on a churning class", func() {})
}
