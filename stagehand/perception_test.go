package stagehand_test

import (
	"image"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// yard returns a copy of the fixture "perception" with more settings.
func yard(t testing.TB, settings string) string {
	dir := copyProject(t, "perception", "game")
	edit(t, filepath.Join(dir, "project.godot"), func(s string) string { return s + settings })
	return dir
}

var physicsEngines = map[string]string{
	"godot": "[physics]\n3d/physics_engine=\"GodotPhysics3D\"\n", "jolt": "[physics]\n3d/physics_engine=\"Jolt Physics\"\n",
}

func summed(found Findings) map[string]string {
	states := map[string]string{}
	for _, f := range found.Found {
		states[strings.TrimPrefix(f.Path, "/root/Main/")] = strings.TrimSpace(f.State + " " + strings.TrimPrefix(f.Other, "/root/Main/"))
	}
	return states
}

func TestPerception(t *testing.T) {
	t.Parallel()
	for name, settings := range physicsEngines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := Launch(t, yard(t, settings), Headless(), brief)
			game.Advance(time.Second)
			t.Run("view", func(t *testing.T) { perceiveView(t, game.For(t)) })
			t.Run("light", func(t *testing.T) { perceiveLight(t, game.For(t)) })
			t.Run("bodies", func(t *testing.T) { perceiveBodies(t, game.For(t)) })
			t.Run("refusals", func(t *testing.T) { perceiveNothing(t, game.For(t)) })
		})
	}
}

func perceiveBodies(t *testing.T, game *Game) {
	game.Expect().Within(0).ToHaveNoOverlaps(0.05)
	game.Expect().Within(0).ToBeGrounded(0.05)
	hero := game.Find("name:Hero")
	put := func(x, y, z float64) { hero.Set("position", Vector3{X: x, Y: y, Z: z}) }

	put(-3, 0.5, 0.7)
	found := game.Overlaps(0.05, 10)
	require.Equal(t, map[string]string{"Hero": "overlapping Wall"}, summed(found))
	assert.InDelta(t, 0.3, found.Found[0].Distance, 0.01)
	assert.Equal(t, 4, found.Checked)
	assert.Empty(t, game.Overlaps(0.4, 10).Found)
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToHaveNoOverlaps(0.05) }, "found 1 fault in 4 nodes", "/root/Main/Hero (CharacterBody3D) at (-3, 0.5, 0.7) is 0.3 deep in /root/Main/Wall")
	assert.Len(t, game.Find("name:Wall").Overlaps(0.05, 10).Found, 2, "a static body that is asked about is also sunk into the floor")
	hero.Set("collision_layer", 2).Set("collision_mask", 2)
	assert.Empty(t, game.Overlaps(0.05, 10).Found)
	hero.Set("collision_layer", 1).Set("collision_mask", 1)

	put(-3, 2, 1) // A wall that it touches does not hold it up.
	found = game.Floating(0.05, 10)
	require.Equal(t, map[string]string{"Hero": "floating Floor"}, summed(found))
	assert.InDelta(t, 1.5, found.Found[0].Distance, 0.01)
	assert.Empty(t, game.Floating(1.6, 10).Found)
	put(2, 0.53, 0)
	hero.Expect().Within(0).ToBeGrounded(0.05)
	hero.Expect().Within(0).Not().ToBeGrounded(0.01)
	put(500, 0, 0)
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().Within(0).ToBeGrounded(0.05) }, "no ground below it")
	for x, ground := range map[float64]string{-30: "Ledge", -40: "Grid"} {
		put(x, 6, 0)
		hero.Expect().Within(0).ToBeGrounded(0.05)
		put(x, 5.8, 0)
		assert.Equal(t, map[string]string{"Hero": "overlapping " + ground}, summed(hero.Overlaps(0.05, 10)))
	}
	for _, kind := range []string{"mesh", "HeightMapShape3D", "WorldBoundaryShape3D"} {
		game.Find("name:Main").Call("add_deck", kind)
		put(60, 10.5, 0)
		hero.Expect().Within(0).ToBeGrounded(0.05)
		hero.Expect().Within(0).ToHaveNoOverlaps(0.05)
		put(60, 10.3, 0)
		assert.Equal(t, map[string]string{"Hero": "overlapping Deck"}, summed(hero.Overlaps(0.05, 10)), kind)
		assert.Contains(t, summed(game.Find("name:Deck").Overlaps(0.05, 10)), "Deck", kind)
		game.Find("name:Deck").Call("queue_free")
		game.Step(1)
	}
	game.Find("name:Ghost").Expect().Within(0).ToHaveNoOverlaps(0.05) // It has exceptions for freed bodies now.
	put(20, 9, 0)
	game.Find("name:Ghost").Set("position", Vector3{X: 20.5, Y: 9})
	assert.Equal(t, 2, game.Floating(0.05, 0).Omitted, "two bodies in the air do not hold each other up")

	game.Find("name:Wall").Set("position.y", 9)
	game.Find("name:Main").Call("crowd", 2500, 1.5)
	for _, name := range []string{"Extra0", "Extra1250", "Extra2499"} {
		game.Find("name:"+name).Set("position.y", 0.2)
	}
	assert.Equal(t, map[string]int{"overlapping": 3}, game.Find("name:Floor").Overlaps(0.05, 0).Counts)

	game.Find("name:Main").Call("crowd", 100, 0.0)
	found = game.Overlaps(0.05, 3)
	assert.True(t, found.CutShort)
	assert.Len(t, found.Found, 3)
}

func perceiveView(t *testing.T, game *Game) {
	assert.Subset(t, summed(game.InView(100)), map[string]string{
		"Floor/Look": "visible", "Hero/Look": "visible", "Glass": "visible", "Shown": "visible",
		"Behind": "occluded Wall/Look", "Rear": "outside", "Invisible": "hidden", "Grid": "outside",
	})
	behind := game.Find("name:Behind")
	game.Find("name:Hero").Expect().ToBeInView()
	behind.Expect().Not().ToBeInView()
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:Behind").Expect().Within(0).ToBeInView() }, "is behind /root/Main/Wall/Look")
	behind.Set("position.y", 3.7) // Its top shows over the wall.
	behind.Expect().Within(0).ToBeInView()
	behind.Set("position.y", 0.5)

	camera := game.Find("name:Camera")
	camera.Set("projection", 1).Set("size", 10)
	assert.Subset(t, summed(game.InView(100)), map[string]string{"Behind": "occluded Wall/Look", "Hero/Look": "visible", "Rear": "outside"})
	game.Eval("$Main._cube.set_size(Vector3.ONE * 0.1)")
	behind.Expect().Within(0).ToBeInView()
	game.Eval("$Main._cube.set_size(Vector3.ONE)")
	behind.Expect().Within(0).Not().ToBeInView()
}

func perceiveLight(t *testing.T, game *Game) {
	assert.Subset(t, summed(game.Unlit(100)), map[string]string{"Sheltered": "shadowed Roof"})
	game.Find("name:Hero").Expect().Within(0).ToBeLit()
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:Sheltered").Expect().Within(0).ToBeLit() }, "is in the shadow of /root/Main/Roof")
	sun, torch, sheltered := game.Find("name:Sun"), game.Find("name:Torch"), game.Find("name:Sheltered")
	sun.Set("shadow_enabled", false)
	game.Expect().Within(0).ToBeLit()
	sun.Set("visible", false)
	torch.Set("visible", true)
	sheltered.Expect().Within(0).ToBeLit()
	assert.Equal(t, map[string]string{"Hero": "unreached"}, summed(game.Find("name:Hero").Unlit(10)))
	torch.Set("spot_range", 1.5)
	sheltered.Expect().Within(0).Not().ToBeLit()
	torch.Set("spot_range", 5).Set("rotation_degrees", Vector3{X: -90})
	sheltered.Expect().Within(0).Not().ToBeLit()
	game.Find("name:Floor").Expect().Within(0).ToBeLit() // By a spot far smaller than its triangles.
}

func perceiveNothing(t *testing.T, game *Game) {
	for _, assertion := range []func(*Expectation){
		func(e *Expectation) { e.ToHaveNoOverlaps(0.05) }, func(e *Expectation) { e.ToBeGrounded(0.05) }, (*Expectation).ToBeLit, (*Expectation).ToBeInView,
	} {
		fails(t, game, ErrNotFound, func(g *Game) { assertion(g.Find("name:Camera").Expect().Within(0)) }, "to check")
		fails(t, game, ErrNotFound, func(g *Game) { assertion(g.Find("name:Camera").Expect().Within(0).Not()) }, "to check")
		fails(t, game, ErrNotFound, func(g *Game) { assertion(g.Find("name:Nobody").Expect().Within(0)) }, "no node matches")
	}
	fails(t, game, ErrInvalid, func(g *Game) { g.Overlaps(-1, 10) }, "not negative")
	fails(t, game, ErrInvalid, func(g *Game) { g.InView(501) }, "limit")
	fails(t, game, ErrInvalid, func(g *Game) { g.DebugScreenshot("x-ray") }, "Wireframe")
	fails(t, game, ErrUnsupported, func(g *Game) { g.DebugScreenshot(Overdraw) }, "headless")
}

func lookAtEverything(game *Game) {
	game.Overlaps(0.05, 10)
	game.Floating(0.05, 10)
	game.InView(10)
	game.Unlit(10)
}

func TestPerceptionLeavesPhysicsAlone(t *testing.T) {
	t.Parallel()
	for name, settings := range physicsEngines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := yard(t, settings)
			tumble := func(look func(*Game)) string {
				game := Launch(t, dir, Headless())
				game.Find("name:Stacked").Set("position", Vector3{X: 0.7, Y: 2, Z: 0.3})
				for range 60 {
					look(game)
					game.Step(1)
				}
				return game.Eval("var_to_bytes([$Main/Stacked.transform, $Main/Crate.transform, randi()]).hex_encode()").String()
			}
			assert.Equal(t, tumble(func(*Game) {}), tumble(lookAtEverything))
		})
	}
}

// reds counts the pixels that have the colour of the fixture's red cube.
func reds(picture image.Image) (count int) {
	pixels := picture.(*image.NRGBA).Pix
	for i := 0; i < len(pixels); i += 4 {
		if int(pixels[i]) > int(pixels[i+1])+60 {
			count++
		}
	}
	return count
}

func TestDebugScreenshots(t *testing.T) {
	t.Parallel()
	for _, renderer := range []string{"gl_compatibility", "mobile", "forward_plus"} {
		t.Run(renderer, func(t *testing.T) {
			t.Parallel()
			game := Launch(t, yard(t, "renderer/rendering_method=\""+renderer+"\"\n"))
			require.Equal(t, renderer, game.Eval("RenderingServer.get_current_rendering_method()").String())
			game.Find("name:Sun").Set("rotation_degrees", Vector3{X: -40})
			game.Find("name:Crate").Set("freeze", true)
			game.Find("name:Stacked").Set("freeze", true)
			game.Step(2)
			usual := game.Screenshot()
			require.Greater(t, reds(usual), 100)
			seen := []image.Image{usual}
			for _, view := range []DebugView{Overdraw, Lighting, Wireframe} {
				if view == Wireframe && renderer == "gl_compatibility" {
					fails(t, game, ErrUnsupported, func(g *Game) { g.DebugScreenshot(view) }, "cannot draw the wireframe view")
					continue
				}
				picture := game.DebugScreenshot(view)
				assert.Equal(t, usual.Bounds(), picture.Bounds())
				assert.Less(t, reds(picture), reds(usual)/2, "%s fills no face with its own colour", view)
				for _, earlier := range seen {
					assert.False(t, assert.ObjectsAreEqual(earlier, picture), view)
				}
				seen = append(seen, picture)
				assert.True(t, assert.ObjectsAreEqual(usual, game.Screenshot()), "the picture after %s", view)
				if view == Overdraw {
					game.Find("name:Main").Call("add_flat_notifier")
				}
				game.Step(2)
				assert.True(t, assert.ObjectsAreEqual(usual, game.Screenshot()), "the frames after %s", view)
			}
			assert.Empty(t, heard(game))
		})
	}
}

func TestPerceptionInAnAttachedGame(t *testing.T) {
	t.Parallel()
	dir := yard(t, "")
	require.NoError(t, addon.Install(dir))
	started := startByHand(t, dir, godotproc.Config{Env: []string{enabled, anyPort, "STAGEHAND_AUTH_TOKEN=" + secret}}).awaitPort()
	play(t, connect(t, started.addr), func(game *Game, main *Locator) {
		game.Expect().ToHaveNoOverlaps(0.05)
		game.Expect().ToBeGrounded(0.05)
		game.Find("name:Behind").Expect().Not().ToBeInView()
		game.Find("name:Sheltered").Expect().Not().ToBeLit()
		assert.Zero(t, reds(game.DebugScreenshot(Lighting)))
		game.Step(2)
		assert.Empty(t, decoded[[]string](main.Get("heard")))
		main.Set("leaving", true)
	})
	assert.Zero(t, started.exitCode(time.Minute))
	assert.NotRegexp(t, "ERROR|leaked", started.Output())
}

func BenchmarkPerception(b *testing.B) {
	for name, settings := range physicsEngines {
		game := Launch(b, yard(b, settings), Headless())
		game.Find("name:Main").Call("crowd", 3000, 1.5)
		for look, run := range map[string]func(*Game){
			"overlaps": func(g *Game) { g.Overlaps(0.05, 20) }, "floating": func(g *Game) { g.Floating(0.05, 20) },
			"view": func(g *Game) { g.InView(20) }, "unlit": func(g *Game) { g.Unlit(20) },
		} {
			b.Run(name+"/"+look, func(b *testing.B) {
				for b.Loop() {
					run(game.For(b))
				}
			})
		}
	}
}
