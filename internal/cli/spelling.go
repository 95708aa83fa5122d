package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// respelled lets a flag have one dash or two, as Go's own flags do, and lets a
// positional argument start as a negative number does.
func respelled(cmd *cobra.Command, args []string) []string {
	words := 0
	for ; words < len(args); words++ {
		at := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == args[words] })
		if at < 0 {
			break
		}
		cmd = cmd.Commands()[at]
	}
	if words == 0 && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return args // It is one of cobra's own commands, or none.
	}
	flags := slices.Clone(args[:words])
	var positional, rest []string
	for i := words; i < len(args); i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch flag := cmd.Flags().Lookup(name); {
		case args[i] == "--":
			rest, i = args[i+1:], len(args)
		case !strings.HasPrefix(args[i], "-") || strings.IndexFunc(name, unicode.IsLetter) != 0:
			positional = append(positional, args[i])
		case len(name) == 1:
			flags = append(flags, args[i])
		case flag != nil && flag.NoOptDefVal == "" && !hasValue:
			if flags = append(flags, "--"+name); i+1 == len(args) {
				return flags // Its value is missing, which cobra reports.
			}
			i++
			flags = append(flags, args[i])
		default:
			flags = append(flags, "--"+strings.TrimLeft(args[i], "-"))
		}
	}
	// A command may tell what follows the user's "--" from its own arguments, so that stays in its place if it can.
	if slices.ContainsFunc(positional, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		positional, rest = nil, append(positional, rest...)
	}
	return slices.Concat(flags, positional, []string{"--"}, rest)
}
