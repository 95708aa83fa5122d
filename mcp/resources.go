package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

// The bounds of the resources.
const (
	resourceDepth = 6
	resourceLines = 200
)

const classURI = "godot://class/"

var resources = []struct {
	uri, name, doc string
	read           func(c *Call, uri string) (any, error)
}{
	{"godot://scene/current", "current_scene", "The scene that the game plays or, without a game, the one that the editor edits.", currentScene},
	{"godot://project/info", "project_info", "The name, main scene, autoloads and input actions of the project that was last named.",
		func(c *Call, _ string) (any, error) { return ofProject(c, (*project.Project).Info) }},
	{"godot://project/settings", "project_settings", "What that project's project.godot sets.",
		func(c *Call, _ string) (any, error) { return ofProject(c, (*project.Project).Settings) }},
	{"godot://logs/recent", "recent_logs", "The errors and the last printed lines of the game and of the editor.", recentLogs},
	{classURI + "{name}", "class_reference", "A class's properties, methods, signals and constants, from the engine's reference.",
		func(c *Call, uri string) (any, error) {
			return project.DescribeClass(c, strings.TrimPrefix(uri, classURI))
		}},
}

func (s *Session) addResources(server *sdk.Server) {
	const mime = "application/json"
	for _, r := range resources {
		read := func(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			uri := request.Params.URI
			reply, failed := s.Run(ctx, Define(Operation{Method: r.name, Tier: Reads}, func(c *Call, _ struct{}) (any, error) {
				c.instance = s.likeliestGame()
				return r.read(c, uri)
			}), nil)
			if strings.HasPrefix(uri, classURI) && errors.Is(failed, project.ErrInvalid) {
				unknown := sdk.ResourceNotFoundError(uri)
				if coded, ok := errors.AsType[*jsonrpc.Error](unknown); ok {
					coded.Message += ": " + failed.Error()
				}
				return nil, unknown
			} else if failed != nil {
				return nil, failed
			}
			data, err := plainjson.Marshal(reply.Data, "")
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: mime, Text: string(data)}}}, err
		}
		if strings.Contains(r.uri, "{") {
			server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: r.uri, Name: r.name, Description: r.doc, MIMEType: mime}, read)
		} else {
			server.AddResource(&sdk.Resource{URI: r.uri, Name: r.name, Description: r.doc, MIMEType: mime}, read)
		}
	}
}

// likeliestGame names the session's only game, or else the default one.
func (s *Session) likeliestGame() string {
	if ids := s.ids(); len(ids) == 1 {
		return ids[0]
	}
	return DefaultInstance
}

func currentScene(c *Call, _ string) (result any, err error) {
	result = Fields{"source": nil, "note": "There is no game and no editor yet."}
	if c.Info().Run == "" {
		err = tryLatestEditor(c, func(e *editor.Editor) { result = Fields{"source": "editor", "tree": e.Tree(".", -1)} })
		return result, err
	}
	failed := c.Try(func(g *stagehand.Game) {
		var found tree
		if found, err = (subtree{Root: "/root", Depth: resourceDepth}).read(c, g, stagehand.Inspection{}); err == nil {
			result = Fields{"source": "game", "scene": g.State().Scene, "max_depth": resourceDepth, "tree": found.result()}
		}
	})
	return result, cmp.Or(failed, err)
}

func recentLogs(c *Call, _ string) (any, error) {
	logs := Fields{}
	if c.Info().Run != "" {
		if err := c.Try(func(g *stagehand.Game) { logs["game"] = g.Diagnostics(0, resourceLines) }); err != nil {
			return nil, err
		}
	}
	return logs, tryLatestEditor(c, func(e *editor.Editor) { logs["editor"] = e.Logs(0, resourceLines) })
}

// tryLatestEditor does nothing if the session has no editor.
func tryLatestEditor(c *Call, work func(*editor.Editor)) error {
	held := kept[heldEditors](c.Session).all()
	if len(held) == 0 {
		return nil
	}
	return held[len(held)-1].Try(c, work)
}

// ofProject reads the project that a call last named, or else the game's, or else that of the working folder.
func ofProject[T any](c *Call, read func(*project.Project) (T, error)) (any, error) {
	named, _ := c.Session.project.Load().(string)
	p, err := project.Open(cmp.Or(named, c.Info().ProjectDir, "."))
	if err != nil {
		return nil, failure.Usage.Errorf("no project is known; call a tool with its project_path first: %w", err)
	}
	return orNothing(read(p))
}
