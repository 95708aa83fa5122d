package manual

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

const module = "github.com/godot-stagehand/godot-stagehand"

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(gametest.Path("docs/*.md"))
	require.NoError(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, gametest.Path("README.md")) {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		texts[path] = string(data)
	}
	return texts
}

// packages returns where the compiled form of each package is, and the paths of the public ones.
func packages(t *testing.T) (exports map[string]string, public []string) {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}", "./...", "github.com/google/go-cmp/cmp/cmpopts", "github.com/sebdah/goldie/v2")
	list.Dir, list.Stderr = gametest.Path(), os.Stderr
	output, err := list.Output()
	require.NoError(t, err)
	exports = map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		if exports[path] = file; strings.HasPrefix(path, module) && !regexp.MustCompile(`/(internal|examples)`).MatchString(path) {
			public = append(public, path)
		}
	}
	return exports, public
}

// given are the names that a snippet may use without declaring them.
const given = `var (t *testing.T; ctx context.Context; game *stagehand.Game; player *stagehand.Locator; want, got image.Image)`

var (
	snippet      = regexp.MustCompile("(?s)```go\n(.*?)```")
	declarations = regexp.MustCompile(`(?m)^(func|type) `)
	returns      = regexp.MustCompile(`(?m)^return `)
)

func TestTheCodeCompiles(t *testing.T) {
	exports, public := packages(t)
	head := "package snippet\n"
	for _, path := range append(public, strings.Fields(`context errors fmt image log math os testing time github.com/google/go-cmp/cmp/cmpopts
		github.com/sebdah/goldie/v2 github.com/stretchr/testify/assert github.com/stretchr/testify/require`)...) {
		head += fmt.Sprintf("import %q\n", path)
	}
	files := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	config.Error = func(err error) {
		if !strings.Contains(err.Error(), "not used") {
			t.Error(err)
		}
	}
	count := 0
	for path, text := range pages(t) {
		for _, at := range snippet.FindAllStringSubmatchIndex(text, -1) {
			code := fmt.Sprintf("\n//line %s:%d\n%s", path, 1+strings.Count(text[:at[2]], "\n"), text[at[2]:at[3]])
			if !declarations.MatchString(code) {
				code = "func _() " + map[bool]string{true: "error"}[returns.MatchString(code)] + "{" + code + "}"
			}
			file, err := parser.ParseFile(files, "", head+given+"\n"+code, 0)
			if count++; assert.NoError(t, err) {
				_, _ = config.Check("snippet", files, []*ast.File{file}, nil) // Error has had them all.
			}
		}
	}
	assert.Greater(t, count, 20)
}

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	noise   = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	texts, listed := pages(t), map[string]bool{}
	for path, text := range texts {
		for _, m := range link.FindAllStringSubmatch(snippet.ReplaceAllString(text, ""), -1) {
			to := path
			if m[1] != "" {
				to = filepath.Join(filepath.Dir(path), m[1])
			}
			_, err := os.Stat(to)
			assert.NoError(t, err, path)
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(texts[to], -1) {
				anchors = append(anchors, strings.ReplaceAll(noise.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, m[2], "%s links to %s", path, m[0])
			listed[to] = listed[to] || filepath.Base(path) == "README.md"
		}
	}
	for path := range texts {
		assert.True(t, listed[path] || filepath.Base(path) == "README.md", "the README does not list %s", path)
	}
}

func TestEveryExportedNameIsDocumented(t *testing.T) {
	_, public := packages(t)
	for _, path := range public {
		sources, err := filepath.Glob(gametest.Path(strings.TrimPrefix(path, module), "*.go"))
		require.NoError(t, err)
		for _, source := range sources {
			file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.ParseComments)
			require.NoError(t, err)
			if strings.HasSuffix(source, "_test.go") || !ast.FileExports(file) {
				continue
			}
			for _, declaration := range file.Decls {
				switch d := declaration.(type) {
				case *ast.FuncDecl:
					isHidden := d.Recv != nil && !token.IsExported(strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*"))
					assert.True(t, d.Doc != nil || isHidden, "%s: %s", source, d.Name)
				case *ast.GenDecl:
					assert.True(t, d.Doc != nil || d.Tok == token.IMPORT, "%s: a %s", source, d.Tok)
				}
			}
		}
	}
}

func TestTheLibraryImportsNoTools(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", module+"/stagehand").Output()
	require.NoError(t, err)
	assert.NotRegexp(t, `modelcontextprotocol|cobra|progressbar|goldie|testify|/mcp\n|/stagehand/(project|editor|assets)\n`, string(output))
}
