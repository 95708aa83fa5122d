package cli

import (
	_ "embed"
	"fmt"

	"github.com/spf13/cobra"
)

//go:embed SKILL.md
var skill string

func skillCommand() *cobra.Command {
	return &cobra.Command{Use: "skill", Short: "Print a skill file that teaches an AI agent to use the tools.", Args: cobra.NoArgs, Run: func(cmd *cobra.Command, _ []string) {
		fmt.Fprint(cmd.OutOrStdout(), skill)
	}}
}
