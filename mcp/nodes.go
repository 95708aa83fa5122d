package mcp

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type findArgs struct {
	Selector   Selector `json:"selector" need:"" doc:"Such as text:Start, name:Mob*, class:Button or group:enemies, joined by >>."`
	Properties []string `json:"properties" doc:"Properties to read from each match."`
	Limit      int      `json:"limit" default:"50" range:"1..500"`
}

type propertyArgs struct {
	target
	Property string `json:"property" need:"" doc:"A name, or a path such as position.x."`
}

type setArgs struct {
	propertyArgs
	Value json.RawMessage `json:"value" need:"" doc:"Converted to the property's type. A vector or a colour is an object or an array."`
}

var propertyCodes = failure.Codes{stagehand.ErrUnknown: failure.PropertyNotFound, stagehand.ErrInvalid: failure.InvalidValue}

var nodeOperations = []Operation{
	OnGame(Operation{Tool: "godot_get_game_state", Action: "game_state", Method: "get_game_state", Tier: Reads, Doc: "Get the current scene, frame rate, window size and pause state."},
		func(c *Call, g *stagehand.Game, _ struct{}) (any, error) { return gameState(c, g), nil }),

	OnGame(Operation{Tool: "godot_get_tree", Action: "tree", Command: "tree", Method: "get_tree", Tier: Reads, Doc: "Get the scene tree. For a large game, godot_find_nodes is shorter."}, getTree),

	OnGame(Operation{Tool: "godot_find_nodes", Action: "find", Command: "find <selector>", Method: "query_nodes", Tier: Reads, Doc: "List the nodes that match, hidden ones too, and count them all."},
		func(_ *Call, g *stagehand.Game, a findArgs) (any, error) {
			nodes, count := a.Selector.all(g).Inspect(stagehand.Inspection{Limit: a.Limit, Properties: readable(a.Properties)})
			return Fields{"nodes": nodes, "count": count}, nil
		}),

	OnGame(Operation{Tool: "godot_get_accessibility_tree", Method: "get_accessibility_tree", Tier: Reads, Doc: "Get the tree as roles, names, values and states."}, getAccessibilityTree),

	OnGame(Operation{Tool: "godot_get_property", Action: "get_property", Command: "property get <selector> <property>", Tier: Reads, codes: propertyCodes, Doc: "Read a property of a node."},
		func(_ *Call, g *stagehand.Game, a propertyArgs) (any, error) {
			value, err := a.read(g)
			return orNothing(typed(value), err)
		}),

	OnGame(Operation{Tool: "godot_set_property", Action: "set_property", Command: "property set <selector> <property> <value>", codes: propertyCodes, Doc: "Write a property. It fails if the write does not take."},
		func(_ *Call, g *stagehand.Game, a setArgs) (any, error) {
			previous, err := a.read(g)
			if err != nil {
				return nil, err
			}
			a.Selector.first(g).Set(a.Property, a.Value)
			return Fields{"success": true, "previous_value": previous}, nil
		}),

	OnGame(Operation{Tool: "godot_change_scene", Action: "change_scene", Command: "scene <scene_path>", Doc: "Change the scene, and wait until the new one is ready.",
		codes: failure.Codes{stagehand.ErrUnknown: failure.SceneNotFound, stagehand.ErrInvalid: failure.SceneChangeFailed, stagehand.ErrNotFound: failure.SceneChangeFailed}},
		func(_ *Call, g *stagehand.Game, a sceneArgs) (any, error) {
			previous := g.State().Scene
			g.ChangeScene(a.Path)
			return Fields{"success": true, "previous_scene": previous, "new_scene": a.Path}, nil
		}),
}

type sceneArgs struct {
	Path string `json:"scene_path" need:"" doc:"Such as res://levels/boss.tscn."`
}

func (a sceneArgs) Check() error { return needOne(a.Path != "", "scene_path") }

func gameState(c *Call, g *stagehand.Game) Fields {
	s := g.State()
	return Fields{
		"current_scene": s.Scene, "fps": s.FPS, "physics_ticks": s.PhysicsTicks, "window_size": Fields{"x": s.WindowSize.X, "y": s.WindowSize.Y},
		"connected": true, "engine_version": c.Info().EngineVersion, "paused": s.Paused,
	}
}

func typed(value stagehand.Value) Fields { return Fields{"value": value, "type": value.Type()} }

// protected matches the paths of properties that are private, or that hold code.
var protected = regexp.MustCompile(`(^|[.:])(_|script($|[.:]))`)

func readable(properties []string) (allowed []string) {
	for _, name := range properties {
		if !protected.MatchString(name) {
			allowed = append(allowed, name)
		}
	}
	return allowed
}

func (a propertyArgs) guard() error {
	if protected.MatchString(a.Property) {
		return failure.NotSupported.Errorf("the property %q is protected", a.Property)
	}
	return nil
}

func (a propertyArgs) read(g *stagehand.Game) (value stagehand.Value, err error) {
	if err := a.guard(); err != nil {
		return value, err
	}
	nodes, _ := a.Selector.all(g).Inspect(stagehand.Inspection{Limit: 1, Properties: []string{a.Property}, Nulls: true})
	if err := guardNodes(nodes); err != nil {
		return value, err
	}
	if len(nodes) == 0 || len(nodes[0].Properties) == 0 {
		return a.Selector.first(g).Get(a.Property), nil // This words the failure.
	}
	return nodes[0].Properties[a.Property], nil
}

func guardNodes(nodes []*stagehand.NodeInfo) error {
	for _, node := range nodes {
		if strings.HasPrefix(node.Path+"/", "/root/StagehandServer/") {
			return failure.NotSupported.Errorf("%s belongs to Stagehand, and is protected", node.Path)
		}
	}
	return nil
}
