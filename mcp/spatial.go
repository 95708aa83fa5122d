package mcp

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A propertyName is an argument that names a property, or starts with one's name.
type propertyName string

// Check refuses what the property tools refuse.
func (p propertyName) Check() error {
	name := strings.FieldsFunc(string(p), func(r rune) bool { return strings.ContainsRune(" \t\r\n\f<>=!", r) })
	return propertyArgs{Property: strings.Join(name[:min(1, len(name))], "")}.guard()
}

func namesOf(properties []propertyName) (names []string) {
	for _, p := range properties {
		names = append(names, string(p))
	}
	return names
}

type amongArgs struct {
	Selector Selector `json:"selector" doc:"Only these nodes, such as group:enemies or name:Level >> class:Node2D. The default is every 2D, 3D and Control node."`
}

// A scene is a game, or some of its nodes.
type scene interface {
	Snapshot(stagehand.Listing) stagehand.Snapshot
	Changes(limit int) stagehand.Changes
	Near(place any, radius float64, limit int) stagehand.Hits
}

func (a amongArgs) in(g *stagehand.Game) scene {
	if a.Selector == "" {
		return g
	}
	return g.Find(string(a.Selector))
}

type snapshotArgs struct {
	amongArgs
	Limit      *int           `json:"limit" range:"0..500" doc:"How many nodes to list. The default is 20 with a selector or properties, and otherwise none."`
	Offset     int            `json:"offset" range:"0.." doc:"Skip this many nodes."`
	Properties []propertyName `json:"properties" doc:"Also read these, such as health or stats.speed."`
}

type changesArgs struct {
	amongArgs
	Limit int `json:"limit" default:"20" range:"0..500" doc:"For each of the three lists."`
}

// A point is a place in the 2D world or, with a z, in the 3D one.
type point struct {
	xy
	Z *float64 `json:"z"`
}

type queryArgs struct {
	Kind     string   `json:"kind" need:"" enum:"nearest,radius,ray"`
	FromNode Selector `json:"from_node" doc:"Where to look from. Give this or from."`
	From     *point   `json:"from" doc:"A point in world coordinates, with z in 3D."`
	amongArgs
	Radius *float64 `json:"radius" range:"0.." doc:"For radius."`
	ToNode Selector `json:"to_node" doc:"For ray: where it ends. Give this or to."`
	To     *point   `json:"to"`
	Mask   int      `json:"collision_mask" range:"1..4294967295" doc:"For ray. The default is all layers."`
	Limit  int      `json:"limit" default:"10" range:"0..500"`
}

func (a queryArgs) Check() error {
	switch isRay := a.Kind == "ray"; {
	case (a.FromNode == "") == (a.From == nil):
		return errors.New("give one of from_node and from")
	case isRay && (a.ToNode == "") == (a.To == nil):
		return errors.New("give one of to_node and to")
	case isRay && (a.Selector != "" || a.Radius != nil):
		return errors.New("a ray takes no selector or radius; narrow it with collision_mask")
	case !isRay && (a.ToNode != "" || a.To != nil || a.Mask != 0):
		return errors.New("to_node, to and collision_mask are for a ray")
	}
	return needOne(a.Kind != "radius" || a.Radius != nil, "radius")
}

func placeOf(g *stagehand.Game, node Selector, p *point) any {
	switch {
	case p == nil:
		return node.first(g)
	case p.Z == nil:
		return p.vector()
	}
	return stagehand.Vector3{X: p.X, Y: p.Y, Z: *p.Z}
}

type watchArgs struct {
	Action    string       `json:"action" need:"" enum:"start,read,stop"`
	Selector  Selector     `json:"selector" doc:"For start: the nodes, also those that match only later."`
	Property  propertyName `json:"property" doc:"For start: note each change of this. Give this, condition or signal_name."`
	Condition propertyName `json:"condition" doc:"Note when this starts and stops holding: a property, one of == != < <= > >= contains, and a JSON value, as in health < 20."`
	Signal    string       `json:"signal_name" doc:"Note each emission of this, by the first match."`
	ID        int          `json:"watch_id" range:"1.." doc:"For read and stop."`
	Offset    int          `json:"offset" range:"0.." doc:"Skip this many events, such as the last reply's next_offset."`
	Limit     int          `json:"limit" default:"50" range:"0..500"`
}

func (a watchArgs) Check() error {
	if a.Action != "start" {
		return needOne(a.ID > 0, "watch_id")
	}
	if min(len(a.Property), 1)+min(len(a.Condition), 1)+min(len(a.Signal), 1) != 1 {
		return errors.New("give one of property, condition and signal_name")
	}
	return needOne(a.Selector != "", "selector")
}

var spatialOperations = []Operation{
	OnGame(Operation{Tool: "godot_spatial_snapshot", Action: "spatial_snapshot", Command: "spatial snapshot", Tier: Reads, codes: propertyCodes,
		Doc: "See what is where, in 2D or 3D. Call it bare for a summary by class, group and parent, then with a selector for positions, velocities and extents."},
		func(_ *Call, g *stagehand.Game, a snapshotArgs) (any, error) {
			list := stagehand.Listing{Offset: a.Offset, Properties: namesOf(a.Properties)}
			if a.Limit != nil {
				list.Limit = *a.Limit
			} else if a.Selector != "" || len(a.Properties) > 0 {
				list.Limit = 20
			}
			return a.in(g).Snapshot(list), nil
		}),

	OnGame(Operation{Tool: "godot_spatial_changes", Action: "spatial_changes", Command: "spatial changes", Tier: Reads,
		Doc: "List the nodes that were added, removed or changed since the last snapshot, or the last call of this, with the same selector."},
		func(_ *Call, g *stagehand.Game, a changesArgs) (any, error) { return a.in(g).Changes(a.Limit), nil }),

	OnGame(Operation{Tool: "godot_spatial_query", Action: "spatial_query", Command: "spatial query <kind>", Tier: Reads,
		Doc: "Find the nodes nearest to a place or within a radius of it, or the bodies and areas that a ray meets, nearest first."},
		func(_ *Call, g *stagehand.Game, a queryArgs) (any, error) {
			from, radius := placeOf(g, a.FromNode, a.From), math.Inf(1)
			if a.Kind == "ray" {
				return g.Ray(from, placeOf(g, a.ToNode, a.To), uint32(a.Mask), a.Limit), nil
			} else if a.Radius != nil {
				radius = *a.Radius
			}
			return a.in(g).Near(from, radius, a.Limit), nil
		}),

	OnGame(Operation{Tool: "godot_watch", Action: "watch", Tier: Reads,
		Doc: "Collect events between calls, each with its frame. An event's args are [value, node] for a property, [holds, node, value] for a condition, and a signal's own. Reading consumes nothing."}, watch),
}

// maxArgument is the longest that an event's argument is shown.
const maxArgument = 1000

func watch(_ *Call, g *stagehand.Game, a watchArgs) (any, error) {
	w := g.WatchByID(a.ID)
	if a.Action == "start" {
		switch nodes := g.Find(string(a.Selector)); {
		case a.Property != "":
			w = nodes.WatchProperty(string(a.Property))
		case a.Condition != "":
			w = nodes.WatchCondition(string(a.Condition))
		default:
			node, err := a.Selector.present(g)
			if err != nil {
				return nil, err
			}
			w = node.Watch(a.Signal)
		}
		return Fields{"watch_id": w.ID(), "matched": a.Selector.all(g).Count(), "frame": g.Frame()}, nil
	}
	if a.Action == "stop" {
		g.StopWatch(w)
		return Fields{"stopped": a.ID}, nil
	}
	kept, events := w.Events(), []Fields{}
	for _, event := range page(kept, a.Offset, a.Limit) {
		arguments := make([]any, len(event.Args))
		for i, argument := range event.Args {
			if arguments[i] = argument; len(fmt.Sprint(argument)) > maxArgument {
				arguments[i] = fmt.Sprintf("%.200v... (cut short)", fmt.Sprint(argument))
			}
		}
		events = append(events, Fields{"frame": event.Frame, "args": arguments})
	}
	count := w.Count()
	result := Fields{"count": count, "events": events, "omitted": count - len(events), "next_offset": min(a.Offset, len(kept)) + len(events)}
	if len(kept) == 10_000 && count > len(kept) {
		result["note"] = "only the first 10,000 events are kept; start a new watch"
	}
	return result, nil
}
