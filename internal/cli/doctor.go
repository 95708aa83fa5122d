package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A doctor checks a machine and a project. Later checks use what earlier ones found.
type doctor struct {
	enginePath, projectDir string
	port                   string
	headless, attach       bool

	engine     *godotproc.Engine
	project    *godotproc.Project
	hasDisplay bool
}

// A health is the first word of a line of the doctor's report.
type health string

const (
	healthy   health = "ok"
	unchecked health = "skip"
	doubtful  health = "warn"
	broken    health = "FAIL"
)

// brokenIf grades the lack of something that not everyone needs.
func brokenIf(needed bool) health {
	if needed {
		return broken
	}
	return doubtful
}

func doctorCommand() *cobra.Command {
	var d doctor
	cmd := &cobra.Command{
		Use:   "doctor [project]",
		Short: "Check the engine, display, renderer, project, addon and port.",
		Long: `Checks what Stagehand needs, and says what to do about anything that is missing.
It fails if a needed thing is. The project is the working directory unless one
is named, and is not changed.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d.projectDir = append(args, "")[0]
			return d.examine(cmd.Context(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&d.enginePath, "godot-bin", "", "The engine to check.")
	cmd.Flags().StringVar(&d.port, "port", "", "The port to check. The default is STAGEHAND_PORT, or else 26700.")
	cmd.Flags().BoolVar(&d.headless, "headless", false, "Do not require a display and a renderer.")
	cmd.Flags().BoolVar(&d.attach, "attach", false, "Require the addon and the port, which attaching needs.")
	return cmd
}

func (d *doctor) examine(ctx context.Context, out io.Writer) error {
	if _, err := os.Stat("project.godot"); err == nil && d.projectDir == "" {
		d.projectDir = "."
	}
	var projectErr error
	if d.projectDir != "" {
		d.project, projectErr = godotproc.OpenProject(d.projectDir)
	}
	var failed []string
	line := func(name string) func(health, string) {
		return func(h health, text string) {
			fmt.Fprintf(out, "%-4s  %-8s  %s\n", h, name, strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+strings.Repeat(" ", 16)))
			if h == broken {
				failed = append(failed, name)
			}
		}
	}
	line("engine")(d.checkEngine(ctx))
	line("display")(d.checkDisplay())
	line("renderer")(d.checkRenderer(ctx))
	line("project")(d.checkProject(projectErr))
	line("addon")(d.checkAddon())
	line("port")(d.checkPort(ctx))
	if len(failed) > 0 {
		return errors.New("these checks failed: " + strings.Join(failed, ", "))
	}
	return nil
}

func (d *doctor) checkEngine(ctx context.Context) (health, string) {
	var err error
	if d.engine, err = godotproc.FindEngine(ctx, d.enginePath); err != nil {
		return broken, err.Error()
	}
	return healthy, fmt.Sprintf("Godot %s at %s", d.engine.Version, d.engine.Path)
}

func (d *doctor) checkDisplay() (health, string) {
	if d.headless {
		return unchecked, "a headless game needs none"
	}
	if d.hasDisplay = runtime.GOOS != "linux"; d.hasDisplay {
		return healthy, "games open on the desktop"
	}
	program, err := exec.LookPath("Xvfb")
	if d.hasDisplay = err == nil; !d.hasDisplay {
		return broken, "found no Xvfb: install it (apt-get install xvfb, or dnf install xorg-x11-server-Xvfb), or run games headless and pass --headless here"
	}
	return healthy, "each game gets its own, from " + program
}

// checkRenderer draws an empty game, with the project's renderer.
func (d *doctor) checkRenderer(ctx context.Context) (health, string) {
	switch {
	case d.headless:
		return unchecked, "a headless game needs none"
	case d.engine == nil || !d.hasDisplay:
		return unchecked, "it needs an engine and a display: see to those first"
	}
	wanted := "gl_compatibility"
	if d.project != nil {
		wanted = cmp.Or(d.project.Setting("rendering/renderer/rendering_method"), "forward_plus")
	}
	method, adapter, err := d.draw(ctx, wanted)
	const drivers = "install or update the graphics drivers (on Debian and Ubuntu: apt-get install libgl1 libgl1-mesa-dri mesa-vulkan-drivers)"
	switch {
	case err != nil:
		return broken, fmt.Sprintf("cannot draw with %s: %s\n%v", wanted, drivers, err)
	case method != wanted:
		return doubtful, fmt.Sprintf("Godot falls back from %s to %s, so pictures will differ: %s", wanted, method, drivers)
	}
	return healthy, fmt.Sprintf("%s draws on %s", method, adapter)
}

func (d *doctor) draw(ctx context.Context, wanted string) (method, adapter string, err error) {
	dir, err := os.MkdirTemp("", "stagehand-doctor-")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{
		"project.godot": fmt.Sprintf("config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n[rendering]\nrenderer/rendering_method=%q\n", wanted),
		"main.tscn":     "[gd_scene format=3]\n[node name=\"Main\" type=\"Node\"]\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return "", "", err
		}
	}
	instance, err := stagehand.Start(ctx, dir, stagehand.Engine(d.engine.Path), stagehand.Size(64, 64))
	if err != nil {
		return "", "", err
	}
	defer instance.Close()
	err = instance.Try(ctx, func(g *stagehand.Game) {
		g.Screenshot()
		method, adapter = wanted, g.Eval("RenderingServer.get_video_adapter_name()").String()
		if d.engine.Minor >= 4 { // An older engine neither falls back nor has this call.
			method = g.Eval("RenderingServer.get_current_rendering_method()").String()
		}
	})
	return method, adapter, err
}

var madeWith = regexp.MustCompile(`"4\.(\d+)"`)

func (d *doctor) checkProject(openErr error) (health, string) {
	switch {
	case d.projectDir == "":
		return unchecked, "there is none here: name its folder to check one"
	case openErr != nil:
		d.project = nil
		return broken, openErr.Error()
	case d.engine != nil && d.project.UsesCSharp() && !strings.Contains(d.engine.Version, ".mono"):
		return broken, `it uses C#, and the engine is not the .NET build: set GODOT_BIN to that build, or run "godot-stagehand install --dotnet"`
	}
	scene, err := d.project.FindScene("")
	if err != nil {
		return brokenIf(d.project.Setting("application/run/main_scene") != ""), err.Error()
	}
	if match := madeWith.FindStringSubmatch(d.project.Setting("application/config/features")); match != nil && d.engine != nil {
		if minor, _ := strconv.Atoi(match[1]); minor > d.engine.Minor {
			return doubtful, fmt.Sprintf(`it was made with Godot 4.%d, which is newer than the engine: run "godot-stagehand install 4.%[1]d"`, minor)
		}
	}
	return healthy, fmt.Sprintf("%s starts with %s", d.project.Dir, scene)
}

func (d *doctor) checkAddon() (health, string) {
	const setup = `run "godot-stagehand setup" on the project`
	if d.project == nil {
		if d.attach {
			return broken, "it needs a project: name its folder"
		}
		return unchecked, "it needs a project"
	}
	s, err := addon.Inspect(d.projectDir)
	switch {
	case err != nil:
		return brokenIf(d.attach), err.Error()
	case s.Autoload && !s.HasAutoloadScript:
		return broken, "project.godot has the StagehandServer autoload, but its script is missing: " + setup
	case s.Original:
		return brokenIf(d.attach), fmt.Sprintf("this is the addon of mrf/godot-stagehand, which can be launched but not attached to: %s to replace it", setup)
	case s.Version == "" && d.attach:
		return broken, "it is not installed: " + setup
	case s.Version == "":
		return healthy, "not installed, and launching needs none; to attach to a running game, " + setup
	case s.IsNewer():
		return brokenIf(d.attach), fmt.Sprintf("%s is newer than this program's %s: update godot-stagehand", s.Version, addon.Version())
	case s.Version != addon.Version():
		return brokenIf(d.attach), fmt.Sprintf("%s is older than this program's %s: %s", s.Version, addon.Version(), setup)
	case len(s.Missing) > 0:
		return brokenIf(d.attach), fmt.Sprintf("%s lacks %s: %s", addon.Folder, firstFew(s.Missing), setup)
	case len(s.Outdated) > 0:
		return brokenIf(d.attach), fmt.Sprintf("this program has another version of %s: %s", firstFew(s.Outdated), setup)
	case !s.Autoload:
		return brokenIf(d.attach), "project.godot lacks the StagehandServer autoload: " + setup
	case !s.Plugin:
		return doubtful, "its editor plugin is off, so there is no toolbar and an export may lack its scripts: " + setup
	case len(s.Edited) > 0:
		return doubtful, fmt.Sprintf("%s, with edits to %s: to replace them, %s with --force", s.Version, firstFew(s.Edited), setup)
	}
	return healthy, s.Version
}

// firstFew lists names, and only counts those that would not fit on a line.
func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

func (d *doctor) checkPort(ctx context.Context) (health, string) {
	port := cmp.Or(d.port, os.Getenv("STAGEHAND_PORT"), strconv.Itoa(launcher.DefaultPort))
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return broken, fmt.Sprintf("%q is not a port: give --port or STAGEHAND_PORT a number from 1 to 65535", port)
	}
	address := net.JoinHostPort("127.0.0.1", port)
	listener, err := net.Listen("tcp", address)
	if err == nil {
		listener.Close()
		return healthy, port + " is free for a game that is to be attached to"
	}
	if answersAsStagehand(ctx, address) {
		return healthy, port + " has a Stagehand game on it: attach with its token, and give any other game another port"
	}
	return brokenIf(d.attach), port + " is taken by another program, or by a game that is frozen or has an older addon: end that, or set STAGEHAND_PORT to another port"
}

// answersAsStagehand sends no real token, since it does not know who is listening.
func answersAsStagehand(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/stagehand", nil)
	if err != nil {
		return false
	}
	request.Header.Set("Authorization", "Bearer none")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.Header.Get("Server") == "stagehand"
}
