package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/mcp"
)

var (
	toolSets = []string{"game", "project", "editor", "all", "catalog"}
	profiles = []string{string(mcp.ReadOnly), string(mcp.Standard), string(mcp.Trusted)}
)

// toolSet returns the operations of one of toolSets.
func toolSet(name string) []mcp.Operation {
	var ops []mcp.Operation
	switch name {
	case "game":
		return mcp.Operations()
	case "catalog":
		return mcp.Catalog(toolSet("all"))
	case "project":
		ops = mcp.ProjectOperations()
	case "editor":
		ops = mcp.EditorOperations()
	default:
		ops = slices.Concat(mcp.Operations(), mcp.ProjectOperations(), mcp.EditorOperations())
	}
	return append(ops, mcp.Jobs(ops)...)
}

func serveCommand() *cobra.Command {
	var tools, profile, audit string
	cmd := &cobra.Command{Use: "serve", Short: "Serve MCP over stdio.", Args: cobra.NoArgs}
	choices := map[string][]string{"tools": toolSets, "profile": profiles}
	cmd.Flags().StringVar(&tools, "tools", "game", "Which tools to offer: "+strings.Join(toolSets, ", ")+".")
	cmd.Flags().StringVar(&profile, "profile", string(mcp.Standard), "What the tools may do: "+strings.Join(profiles, ", ")+".")
	cmd.Flags().StringVar(&audit, "audit-log", "", "The file that gets a line for each write. The default is audit/audit.jsonl in the cache.")
	for name, allowed := range choices {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	}
	flags := cmd.Flags() // The root command runs this too.
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for name, allowed := range choices {
			if given := flags.Lookup(name).Value.String(); !slices.Contains(allowed, given) {
				return failure.Usage.Errorf("--%s must be one of %s, not %q", name, strings.Join(allowed, ", "), given)
			}
		}
		session := &mcp.Session{Profile: mcp.Profile(profile), AuditLog: audit}
		return session.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), toolSet(tools))
	}
	return cmd
}
