package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"

	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/mcp"
)

// Write it with: go test ./internal/cli -run Reference -update
func TestTheReferenceIsUpToDate(t *testing.T) {
	var out strings.Builder
	out.WriteString("# Reference\n\nThis page is generated from the table of operations. A `*` marks what is required. " +
		"A tool that works on a game also takes `instance_id`, and its command takes `--host`, `--port`, `--token` and `--timeout`.\n")
	rows := map[string]bool{}
	for _, op := range append(toolSet("all"), toolSet("catalog")...) {
		describeOperation(&out, op)
		rows[strings.Split(op.Command, " <")[0]] = true
	}
	out.WriteString("\n# Other commands\n")
	for _, cmd := range rootCommand().Commands() {
		if !rows[cmd.Name()] && !cmd.HasSubCommands() {
			describeCommand(&out, cmd)
		}
	}
	goldie.New(t, goldie.WithFixtureDir("../../docs"), goldie.WithNameSuffix(".md")).Assert(t, "reference", []byte(out.String()))
}

var cell = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`)

func describeOperation(out *strings.Builder, op mcp.Operation) {
	var names []string
	for _, name := range [][2]string{{"Tool", op.Tool}, {"Action", op.Action}, {"Command", op.Command}} {
		if name[1] != "" {
			names = append(names, fmt.Sprintf("%s `%s`", name[0], name[1]))
		}
	}
	fmt.Fprintf(out, "\n## %s\n\n%s\n", strings.Join(names, " · "), cell.Replace(op.Doc))
	if len(param.Of(op.Arguments())) > 0 {
		out.WriteString("\n| Argument | Takes | Default | Meaning |\n|---|---|---|---|\n")
	}
	describeParams(out, "", param.Of(op.Arguments()), op.Command)
}

func describeParams(out *strings.Builder, prefix string, params []param.Param, command string) {
	for _, p := range params {
		name := "`" + prefix + p.Name + "`" + map[bool]string{true: `\*`}[p.Required]
		if p.Alias != "" {
			name += " or `" + p.Alias + "`"
		}
		if command != "" && !strings.Contains(command, "<"+p.Name+">") {
			name += ", `--" + p.Flag + "`"
		}
		takes := strings.TrimSpace(strings.Join([]string{p.Type, p.Range, strings.Join(p.Enum, ", ")}, " "))
		if takes == "" {
			takes = "any JSON"
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", name, strings.Join(strings.Fields(takes), " "), p.Default, cell.Replace(p.Doc))
		describeParams(out, prefix+p.Name+".", p.Members(), "")
	}
}

func describeCommand(out *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(out, "\n## `%s`\n\n%s\n", cmd.Use, cell.Replace(cmd.Short))
	if cmd.HasFlags() {
		out.WriteString("\n| Flag | Default | Meaning |\n|---|---|---|\n")
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains([]string{"false", "[]", "0s", "0"}, flag.DefValue) {
			flag.DefValue = ""
		}
		fmt.Fprintf(out, "| `--%s` | %s | %s |\n", flag.Name, flag.DefValue, cell.Replace(flag.Usage))
	})
}

func TestTheSkillNamesRealTools(t *testing.T) {
	named := regexp.MustCompile(`godot_\w+`).FindAllString(skill, -1)
	assert.NotEmpty(t, named)
	for _, name := range named {
		assert.True(t, slices.ContainsFunc(toolSet("all"), func(op mcp.Operation) bool { return op.Tool == name }), name)
	}
}
