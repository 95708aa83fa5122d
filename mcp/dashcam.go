package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/dashcam"
	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// clips is in the working directory, as the baselines are.
const clips = dashcam.Folder("stagehand-clips")

type dashcamArgs struct {
	Action       string             `json:"action" need:"" enum:"start,mark,save,stop"`
	Selector     Selector           `json:"selector" doc:"For start: the nodes to record. The default is those with a script, cameras, areas and moving bodies."`
	Properties   []propertyName     `json:"properties" doc:"For start: record these too, such as health."`
	Length       param.Milliseconds `json:"length_ms" default:"10000" range:"1..300000" doc:"For start: how much of the past to keep."`
	PictureEvery param.Milliseconds `json:"picture_interval_ms" default:"200" range:"0..300000" doc:"For start. 0 takes no pictures."`
	MaxNodes     int                `json:"max_nodes" default:"200" range:"1..1000" doc:"For start."`
	Name         string             `json:"name" doc:"The marker's label, or the saved clip's name."`
	GIF          bool               `json:"gif" doc:"For save: also write an animation."`
}

func (a dashcamArgs) Check() error {
	return needOne(a.Name != "" || a.Action == "start" || a.Action == "stop", "name")
}

type clipQueryArgs struct {
	Kind      string `json:"kind" default:"summary" enum:"summary,state,track,when,picture,clips" doc:"summary: frames, markers and nodes. state, picture: on one frame. track: a property's changes. when: the frames on which a condition held. clips: the saved ones."`
	Clip      string `json:"clip" doc:"A saved clip, which needs no game. The default is what the dashcam holds now."`
	Node      string `json:"node" doc:"For state, track and when: a node's name or path, with * as a wildcard; not a selector. The default is all."`
	Frame     int    `json:"frame" range:"1.." doc:"For state and picture. The default is the last."`
	Property  string `json:"property" default:"global_position" doc:"For track."`
	Condition string `json:"condition" doc:"For when, as in global_position.y > 500 or state == \"dead\"."`
	From      int    `json:"from_frame" range:"1.." doc:"Leave out earlier frames."`
	To        int    `json:"to_frame" range:"1.." doc:"Leave out later frames."`
	Offset    int    `json:"offset" range:"0.."`
	Limit     int    `json:"limit" default:"50" range:"0..500"`
}

func (a clipQueryArgs) Check() error {
	return needOne(a.Kind != "when" || a.Condition != "", "condition")
}

var dashcamOperations = []Operation{
	OnGame(Operation{Tool: "godot_dashcam", Action: "dashcam", Command: "dashcam <action>", codes: propertyCodes,
		Doc: `Keep the last seconds of node states and pictures, mark a moment, or save them as a clip in stagehand-clips. Start it before what you want to see. Game scripts can mark with Engine.emit_signal("stagehand_marker", "label").`}, driveDashcam),

	OnInstance(Operation{Tool: "godot_dashcam_query", Action: "dashcam_query", Command: "clip <kind>", Tier: Reads,
		Doc: "Ask what happened, of the dashcam or of a saved clip."}, queryClip),
}

func driveDashcam(_ *Call, g *stagehand.Game, a dashcamArgs) (any, error) {
	switch a.Action {
	case "start":
		d := stagehand.Dashcam{
			Properties: namesOf(a.Properties), MaxNodes: a.MaxNodes, Length: a.Length.Duration(),
			PictureEvery: a.PictureEvery.Duration(), NoPictures: a.PictureEvery == 0,
		}
		if a.Selector != "" {
			d.Nodes = g.Find(string(a.Selector))
		}
		clip := g.StartDashcam(d).Clip()
		return Fields{"recording": true, "frame": clip.First(), "nodes": len(clip.Frames[0].Changes), "omitted_nodes": clip.OmittedNodes}, nil
	case "mark":
		return Fields{"marked": a.Name, "frame": g.Mark(a.Name)}, nil
	case "save":
		return saveClip(g.Clip(), a)
	}
	return Fields{"recording": false, "frame": g.StopDashcam().Frame()}, nil
}

func saveClip(clip *dashcam.Clip, a dashcamArgs) (any, error) {
	path, err := clips.Save(a.Name, clip)
	if err != nil {
		return nil, clipFailure(err)
	}
	result := Fields{"clip": a.Name, "path": path, "first_frame": clip.First(), "last_frame": clip.Last()}
	if a.GIF {
		if path, err = clips.SaveGIF(a.Name, clip); err != nil {
			return merged(result, Fields{"gif_error": err.Error()}), nil
		}
		result["gif"] = path
	}
	return result, nil
}

func clipFailure(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.IOError.Errorf("%v", err)
	}
	return failure.InvalidParams.Errorf("%v", err)
}

func queryClip(c *Call, a clipQueryArgs) (result any, err error) {
	var clip *dashcam.Clip
	switch {
	case a.Kind == "clips":
		result, err = listed[string](a, "clips")(clips.List())
	case a.Clip != "":
		clip, err = clips.Load(a.Clip)
	default:
		if err := c.Try(func(g *stagehand.Game) { clip = g.Clip() }); err != nil {
			return nil, err
		}
	}
	if clip != nil {
		result, err = a.ask(clip)
	}
	if err != nil {
		return nil, clipFailure(err)
	}
	return result, nil
}

func (a clipQueryArgs) ask(whole *dashcam.Clip) (any, error) {
	clip, err := whole.Between(max(a.From, whole.First()), min(cmp.Or(a.To, whole.Last()), whole.Last()))
	if err != nil {
		return nil, err
	}
	frame := cmp.Or(a.Frame, clip.Last())
	var result Fields
	switch a.Kind {
	case "picture":
		shown, err := clip.Picture(frame)
		return Reply{Images: [][]byte{shown.Picture}, Prose: fmt.Sprintf("frame %d", shown.Frame), Data: Fields{"frame": shown.Frame}}, err
	case "state":
		result, err = listed[dashcam.Node](a, "nodes")(clip.At(frame, a.Node))
		result["frame"] = frame
	case "track":
		result, err = listed[dashcam.Point](a, "points")(clip.Track(a.Node, a.Property))
	case "when":
		result, err = listed[dashcam.Span](a, "spans")(clip.When(a.Node, a.Condition))
	default:
		result, _ = listed[string](a, "nodes")(clip.Paths(), nil)
		latest := page(clip.Markers, max(0, len(clip.Markers)-a.Limit), a.Limit)
		merged(result, Fields{
			"markers": latest, "omitted_markers": clip.DroppedMarkers + len(clip.Markers) - len(latest),
			"seconds":  clip.Frames[len(clip.Frames)-1].Time - clip.Frames[0].Time,
			"pictures": len(slices.DeleteFunc(slices.Clone(clip.Frames), func(f dashcam.Frame) bool { return f.Picture == nil })),
		})
	}
	if clip.OmittedNodes > 0 {
		result["unrecorded_nodes"] = clip.OmittedNodes
	}
	return merged(result, Fields{"first_frame": clip.First(), "last_frame": clip.Last()}), err
}

// listed returns a function that makes a result of one page of a query's answer.
func listed[T any](a clipQueryArgs, name string) func([]T, error) (Fields, error) {
	return func(all []T, err error) (Fields, error) {
		some := page(all, a.Offset, a.Limit)
		return Fields{name: some, "count": len(all), "omitted": len(all) - len(some)}, err
	}
}
