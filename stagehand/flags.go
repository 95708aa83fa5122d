package stagehand

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"
)

var updateFlag bool

// A test package may own the name -update, as goldie does, and a second flag of
// that name would panic. So the argument is renamed before the flags are parsed,
// and its value is passed on to the package's own flag.
func init() {
	if !testing.Testing() {
		return
	}
	flag.BoolFunc("stagehand.update", "write Stagehand's golden files (also as -update)", func(value string) (err error) {
		updateFlag, err = strconv.ParseBool(value)
		if theirs := flag.Lookup("update"); theirs != nil {
			return flag.Set("update", value)
		}
		return err
	})
	for i, arg := range os.Args {
		if name, value, hasValue := strings.Cut(arg, "="); name == "-update" || name == "--update" {
			if os.Args[i] = "-stagehand.update"; hasValue {
				os.Args[i] += "=" + value
			}
		}
	}
}

func updating() bool { return updateFlag || envIsTrue("STAGEHAND_UPDATE") }

func envIsTrue(name string) bool {
	on, _ := strconv.ParseBool(os.Getenv(name))
	return on
}
