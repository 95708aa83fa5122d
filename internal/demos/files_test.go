package demos

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

// demoFiles lists the demos' files whose names end in one of these ways.
func demoFiles(t *testing.T, endings ...string) (list []string) {
	require.NoError(t, filepath.WalkDir(demo(t, "."), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			list = append(list, name)
		}
		return err
	}))
	require.NotEmpty(t, list)
	return list
}

func TestFilesRoundTrip(t *testing.T) {
	names := demoFiles(t, ".tscn", ".tres", "project.godot")
	for _, name := range names {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		parse := gdtext.Parse
		if filepath.Ext(name) == ".godot" {
			parse = gdtext.ParseSettings
		}
		for _, text := range []string{string(data), strings.ReplaceAll(string(data), "\n", "\r\n")} {
			file, err := parse(text)
			require.NoError(t, err, name)
			require.True(t, text == string(file.Bytes()), name)
		}
	}
	t.Logf("%d files", len(names))
}

// notInThisEngine are properties that the demos set and Godot 4.6 does not have.
var notInThisEngine = []string{"autosmooth", "custom_maximum_size"}

// strayDrawOrder is a value in the 2D platformer that no draw_order can have.
const strayDrawOrder = "215832976"

// What the editor has saved must pass the checks on properties and values. Nothing is written.
func TestFilesHaveOnlyPropertiesThatAreAccepted(t *testing.T) {
	seen, number := map[string]bool{}, regexp.MustCompile(`\d+`)
	for _, dir := range demoFiles(t, "project.godot") {
		p, err := project.Open(dir)
		require.NoError(t, err)
		listing, err := p.List()
		require.NoError(t, err)
		for _, name := range slices.Concat(listing.Scenes, listing.Resources) {
			read := map[string]func(string) (*project.Document, error){".tscn": p.ReadScene, ".tres": p.ReadResource}[path.Ext(name)]
			if read == nil {
				continue
			}
			d, err := read(name)
			require.NoError(t, err)
			try := func(kind string, values map[string]string, set func(project.Properties) (*project.Change, error)) {
				for key, value := range values {
					if id := kind + " " + number.ReplaceAllString(key, "0"); !seen[id] && value != strayDrawOrder {
						seen[id] = true
						if c, err := set(project.Properties{key: value}); err != nil {
							t.Errorf("%s: %.300v", filepath.Base(p.Dir()), err)
						} else if !slices.Contains(notInThisEngine, key) {
							assert.NotContains(t, fmt.Sprint(c.Notes), "has no property")
						}
					}
				}
			}
			for _, n := range d.Nodes {
				try(n.Type+n.Instance+n.Script, n.Properties, func(v project.Properties) (*project.Change, error) {
					return p.SetNodeProperties(t.Context(), name, n.Path, v)
				})
			}
			for _, r := range append(d.SubResources, project.Resource{Type: d.Type, Properties: d.Properties}) {
				try(r.Type, r.Properties, func(v project.Properties) (*project.Change, error) {
					return p.SetResourceProperties(t.Context(), name, r.ID, v)
				})
			}
		}
	}
	t.Logf("%d kinds of property", len(seen))
}

// census prints how many nodes each scene has, and how many of its connections,
// paths and animation tracks lead to a node.
const census = `extends SceneTree
func _initialize():
	for path in OS.get_cmdline_user_args():
		var resource = load(path)
		if not resource is PackedScene:
			print("CENSUS ", path, " ", resource.has_meta("edited") if resource else null)
			continue
		var scene = resource.instantiate()
		var counts = [0, 0, 0, 0]
		for node in [scene] + scene.find_children("*", "", true, true):
			counts[0] += 1
			for s in node.get_signal_list():
				counts[1] += node.get_signal_connection_list(s.name).filter(func(c): return c.flags & CONNECT_PERSIST).size()
			for p in node.get_property_list():
				if p.usage & PROPERTY_USAGE_STORAGE and p.type in [TYPE_NODE_PATH, TYPE_OBJECT] and p.name != "skeleton":
					var value = node.get(p.name)
					counts[2] += int(value is Node or value is NodePath and not value.is_absolute() and node.has_node(value))
			if node is AnimationPlayer and node.has_node(node.root_node):
				for name in node.get_animation_list():
					var animation = node.get_animation(name)
					for i in animation.get_track_count() if animation.resource_path.begins_with(path) else 0:
						counts[3] += int(node.get_node(node.root_node).has_node(NodePath(animation.track_get_path(i).get_concatenated_names())))
		print("CENSUS ", path, " ", counts)
	OS.kill(OS.get_process_id())
`

var censusLine = regexp.MustCompile(`CENSUS .*`)

func takeCensus(t *testing.T, dir string, names []string) []string {
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	opened, err := godotproc.OpenProject(dir)
	require.NoError(t, err)
	home, err := godotproc.NewHome()
	require.NoError(t, err)
	defer home.Close()
	script := filepath.Join(home.Dir, "census.gd")
	require.NoError(t, os.WriteFile(script, []byte(census), 0o666))
	process, err := engine.Start(t.Context(), godotproc.Config{Project: opened, Home: home, Display: godotproc.Headless, Args: append([]string{"--quit", "--script", script, "--"}, names...)})
	require.NoError(t, err)
	<-process.Done()
	lines := censusLine.FindAllString(process.Output(), -1)
	require.Len(t, lines, len(names), process.Output())
	return lines
}

// Every scene has nodes added, renamed, moved, copied and removed, in ways that
// leave as much in it as there was, and every resource gets a property.
func TestFilesStillLoadAfterEdits(t *testing.T) {
	for _, settings := range demoFiles(t, "project.godot") {
		source := filepath.Dir(settings)
		t.Run(strings.TrimPrefix(source, demo(t, ".")+"/"), func(t *testing.T) {
			t.Parallel()
			if opened, err := godotproc.OpenProject(source); err == nil && opened.UsesCSharp() {
				t.Skip("it needs the .NET build of the engine")
			}
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(source)))
			p, err := project.Open(dir)
			require.NoError(t, err)
			listing, err := p.List()
			require.NoError(t, err)
			names := slices.DeleteFunc(slices.Concat(listing.Scenes, listing.Resources), func(name string) bool { return path.Ext(name) != ".tscn" && path.Ext(name) != ".tres" })
			before, err := p.Check(t.Context())
			require.NoError(t, err)
			for _, problem := range before.Problems {
				t.Log("of its own: ", problem)
			}
			want := strings.ReplaceAll(strings.Join(takeCensus(t, dir, names), "\n"), " false", " true")
			for _, name := range names {
				editFile(t, p, name)
			}
			// Where a model is missing, Godot moves its children to the root, and their paths mean nothing.
			if got := strings.Join(takeCensus(t, dir, names), "\n"); !strings.Contains(fmt.Sprint(before.Problems), "is missing") {
				assert.Equal(t, want, got)
			}
			after, err := p.Check(t.Context())
			require.NoError(t, err)
			assert.Len(t, after.Problems, len(before.Problems))
		})
	}
}

func editFile(t *testing.T, p *project.Project, name string) {
	ctx := t.Context()
	must := func(c *project.Change, err error) *project.Change {
		require.NoError(t, err)
		require.NoError(t, c.Apply())
		return c
	}
	if path.Ext(name) == ".tres" {
		must(p.SetResourceProperties(ctx, name, "", project.Properties{"metadata/edited": "Object(Curve)"}))
		return
	}
	// ifWhole makes a change unless it says that it breaks a scene or a resource.
	ifWhole := func(c *project.Change, err error) string {
		if errors.Is(err, project.ErrExists) || err == nil && slices.ContainsFunc(c.Notes, func(n project.Problem) bool { return !strings.Contains(n.Message, "the script uses") }) {
			return ""
		}
		return must(c, err).Node
	}
	d, err := p.ReadScene(name)
	require.NoError(t, err)
	added := must(p.AddNode(ctx, name, ".", project.NewNode{Name: "Added", Type: "Sprite2D", Properties: project.Properties{"texture": "Object(CanvasTexture)"}}))
	assert.Equal(t, added.Before, must(p.RemoveNode(ctx, name, "Added")).After, name)
	nodes := slices.DeleteFunc(d.Nodes[1:], func(n project.Node) bool { return n.Type+n.Instance == "" })
	// Children go first, so that the paths of the others stay as they were read.
	for i := len(nodes) - 1; i >= 0; i -= 1 + len(nodes)/20 {
		copied := must(p.CopyNode(ctx, name, nodes[i].Path, "", "Copied"))
		assert.Equal(t, copied.Before, must(p.RemoveNode(ctx, name, copied.Node)).After, "%s %s", name, nodes[i].Path)
		if at := ifWhole(p.RenameNode(ctx, name, nodes[i].Path, nodes[i].Name+" é")); at != "" && i%2 == 0 {
			ifWhole(p.MoveNode(ctx, name, at, ".", 0))
		}
	}
}
