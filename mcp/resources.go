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
	if c.Info().Run != "" {
		err = c.Try(func(g *stagehand.Game) {
			nodes, _ := g.Find("/root").Inspect(stagehand.Inspection{Limit: 1, Depth: resourceDepth})
			result = Fields{"source": "game", "scene": g.State().Scene, "max_depth": resourceDepth, "tree": nodes[0]}
		})
		return result, err
	}
	tree, err := c.Session.editedScene(c)
	if errors.Is(err, errNoEditor) {
		return Fields{"source": nil, "note": "There is no game and no editor yet."}, nil
	}
	return Fields{"source": "editor", "tree": tree}, err
}

func recentLogs(c *Call, _ string) (any, error) {
	logs := Fields{}
	if c.Info().Run != "" {
		if err := c.Try(func(g *stagehand.Game) { logs["game"] = g.Diagnostics(0, resourceLines) }); err != nil {
			return nil, err
		}
	}
	if log, err := c.Session.editorLog(c, resourceLines); err == nil {
		logs["editor"] = log
	} else if !errors.Is(err, errNoEditor) {
		return nil, err
	}
	return logs, nil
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
