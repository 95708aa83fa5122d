package mcp

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type launchArgs struct {
	Project string `json:"project_path" need:"" doc:"The folder of project.godot, or an exported game that has the addon."`
	Clock   string `json:"clock" default:"realtime" enum:"realtime,lockstep" doc:"In lockstep the game stands still between calls, and repeats exactly."`
	launcher.Settings
	Screenshots bool `json:"expect_screenshots" doc:"Fail unless screenshots will work."`
}

func (a launchArgs) Check() error {
	if a.Screenshots && a.Headless != nil && *a.Headless {
		return errors.New("expect_screenshots cannot be met by a headless game; leave headless out")
	}
	return needOne(a.Project != "", "project_path")
}

type connectArgs struct {
	Token string `json:"auth_token" need:"" doc:"The token that the game printed, or its STAGEHAND_AUTH_TOKEN."`
	Host  string `json:"host" default:"127.0.0.1"`
	Port  int    `json:"port" range:"1..65535" doc:"The default is 26700."`
}

type disconnectArgs struct {
	ID string `json:"instance_id" need:"" doc:"Which game."`
}

var instanceOperations = []Operation{
	OnInstance(Operation{Tool: "godot_launch", Method: "launch", Tier: Opens, Doc: "Start a Godot project as it is, with no addon. A game that has this instance_id is replaced."}, launch),

	OnInstance(Operation{Tool: "godot_connect", Method: "connect", Tier: Opens, Doc: "Attach to a running game that has the addon enabled."}, connect),

	Define(Operation{Tool: "godot_status", Tier: Reads, Doc: "Say how each game is, without waiting for any."}, status),

	Define(Operation{Tool: "godot_list_instances", Tier: Reads, Doc: "List the games."},
		func(c *Call, _ struct{}) (any, error) {
			return Fields{"instances": c.Session.each(func(info stagehand.Info) Fields { return Fields{"connected": info.State == "connected"} })}, nil
		}),

	Define(Operation{Tool: "godot_disconnect", Method: "disconnect", Tier: Opens, Doc: "End a launched game, or leave one that was attached to."},
		func(c *Call, a disconnectArgs) (any, error) {
			if _, err := c.Session.game(a.ID); err != nil {
				return nil, err
			}
			err := c.Session.remove(a.ID)
			return Fields{"disconnected": true, "instance_id": a.ID}, err
		}),

	OnGame(Operation{Action: "ping", Tier: Reads, Doc: "Check that the game answers."},
		func(c *Call, g *stagehand.Game, _ struct{}) (any, error) {
			g.State()
			return ping(c.Info()), nil
		}),

	OnGame(Operation{Command: "connect", Tier: Reads, Doc: "Check that a game answers, and print its versions."},
		func(c *Call, _ *stagehand.Game, _ struct{}) (any, error) { return handshake(c.Info()), nil }),

	OnGame(Operation{Command: "status", Tier: Reads, Doc: "Print a game's versions and its state."},
		func(c *Call, g *stagehand.Game, _ struct{}) (any, error) {
			return merged(handshake(c.Info()), Fields{"game_state": gameState(c, g)}), nil
		}),
}

func launch(c *Call, a launchArgs) (any, error) {
	if a.Shared && c.Session.Profile == ReadOnly {
		return nil, failure.Forbidden.Errorf("the readonly profile does not allow share_user_data")
	}
	c.stopClock() // A launch has limits of its own.
	opts := []stagehand.Option{stagehand.AllowErrors()}
	if a.Clock != "lockstep" {
		opts = append(opts, stagehand.RealTime())
	}
	if a.Port != 0 {
		_ = c.Session.remove(c.instance) // The game that is replaced may have that port.
	}
	instance, warnings, err := a.Start(c, a.Project, opts...)
	if err != nil {
		return nil, err
	}
	if a.Screenshots && instance.Info().Headless {
		return nil, errors.Join(failure.Connection.Errorf("%s", strings.Join(warnings, "; ")), instance.Close())
	}
	c.Session.Add(c.instance, instance, a.Unsafe)
	info := c.Info()
	result := merged(address(info), Fields{
		"instance_id": c.instance, "pid": info.PID, "engine_version": info.EngineVersion, "stagehand_version": info.AddonVersion,
		"unsafe_methods_enabled": info.Unsafe, "user_data_dir": info.UserDir, "protocol": param.Protocol, "capabilities": capabilities(info),
		"clock": a.Clock, "run_id": info.Run, "connection_guidance": fmt.Sprintf("Connected. Pass instance_id %q to the other tools; godot_connect is not needed.", c.instance),
	})
	if len(warnings) > 0 {
		result["warnings"] = warnings
	}
	return result, c.Try(func(*stagehand.Game) {}) // This adds the errors of its start.
}

func connect(c *Call, a connectArgs) (any, error) {
	warning := ""
	if a.Port == 0 && os.Getenv("STAGEHAND_MULTI") == "1" {
		return nil, failure.Usage.Errorf("port is required, as STAGEHAND_MULTI=1 is set")
	} else if a.Port == 0 || a.Port == launcher.DefaultPort {
		a.Port, warning = launcher.DefaultPort, "\nWarning: 26700 is the default port, which other games may use too. Give each its own STAGEHAND_PORT."
	}
	instance, err := launcher.Connect(c, a.Host, a.Port, a.Token, 0, stagehand.AllowErrors())
	if err != nil {
		return nil, err
	}
	c.Session.Add(c.instance, instance, true)
	pong, err := plainjson.Marshal(ping(c.Info()), "")
	return Reply{Prose: fmt.Sprintf("Connected to Godot at %s:%d (instance_id=%q)\n%sProtocol %s, with %s.%s",
		a.Host, a.Port, c.instance, pong, param.Protocol, strings.Join(capabilities(c.Info()), ", "), warning)}, err
}

func status(c *Call, _ struct{}) (any, error) {
	games := c.Session.each(func(info stagehand.Info) Fields {
		fields := Fields{
			"state": info.State, "launched": info.Launched, "reconnect_exhausted": info.State == "disconnected" && !info.Launched,
			"engine_version": info.EngineVersion, "stagehand_version": info.AddonVersion,
		}
		if info.Note != "" {
			fields["note"] = info.Note
		}
		return fields
	})
	data, prose := Fields{"instances": games, "note": "These are the games of this server alone."}, ""
	for _, g := range games {
		prose += fmt.Sprintf("%v: %v at %v:%v, pid %v, Godot %v\n", g["id"], g["state"], g["host"], g["port"], g["pid"], g["engine_version"])
	}
	if len(games) == 0 {
		prose = "Not connected. Call godot_launch or godot_connect."
		data["hint"] = prose
	}
	return Reply{Data: data, Prose: prose}, nil
}

// each describes every game: where it is, and whatever more says.
func (s *Session) each(more func(stagehand.Info) Fields) []Fields {
	list := []Fields{}
	for _, id := range s.ids() {
		if found, err := s.game(id); err == nil {
			info := found.Info()
			if found.silent.Load() && info.State == "connected" {
				info.State, info.Note = "unknown", "the last call ran into its deadline; the game may hang"
			}
			list = append(list, merged(address(info), Fields{"id": id, "pid": info.PID}, more(info)))
		}
	}
	return list
}

func address(info stagehand.Info) Fields {
	host, port := launcher.Address(info)
	return Fields{"host": host, "port": port}
}

func capabilities(info stagehand.Info) []string {
	list := []string{"core", "input", "screenshot", "wait", "performance", "recording"}
	if info.Unsafe {
		list = append(list, "unsafe")
	}
	return list
}

func versions(info stagehand.Info) Fields {
	return Fields{
		"engine_version": info.EngineVersion, "stagehand_version": info.AddonVersion,
		"protocol": param.Protocol, "protocol_version": 1, "capabilities": capabilities(info),
	}
}

func ping(info stagehand.Info) Fields {
	return merged(versions(info), Fields{"status": "ok", "engine": "godot", "instance_token": info.InstanceToken})
}

func handshake(info stagehand.Info) Fields {
	return merged(versions(info), address(info), Fields{"connected": true, "cli_version": stagehand.Version})
}
