package stagehand

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	updateFlag bool
	seedFlag   string
	// switches are the flags that are also variables, by the last part of their names.
	switches = map[string]*bool{}
)

// A test package may own the name -update, as goldie does, and a second flag of
// that name would panic. So the argument is renamed before the flags are parsed,
// and its value is passed on to the package's own flag.
func init() {
	if !testing.Testing() {
		return
	}
	flag.StringVar(&seedFlag, "stagehand.seed", "", `seed games with this number, or each test with a "fresh" one`)
	for name, usage := range map[string]string{
		"trace": "keep the trace of every test", "clip": "keep a trace and an animated clip of every test",
		"show": "play in a real window at real speed", "pause": "as -stagehand.show, and stop there on a failure",
		"noahead":  "do not start the next test's engine while a test plays",
		"noreplay": "do not play a test again for the pictures of its trace",
	} {
		switches[name] = flag.Bool("stagehand."+name, false, usage)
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

func switchedOn(name string) bool {
	return switches[name] != nil && *switches[name] || envIsTrue("STAGEHAND_"+strings.ToUpper(name))
}

func (c *config) applyFlags() {
	c.clip = c.clip || switchedOn("clip")
	c.trace = c.trace || c.clip || switchedOn("trace")
	c.pause = switchedOn("pause")
	if c.pause || switchedOn("show") {
		Show()(c)
	}
}

func envIsTrue(name string) bool {
	on, _ := strconv.ParseBool(os.Getenv(name))
	return on
}

// freshSeeds gives all the games of one test one seed, so that it can be run again.
var freshSeeds sync.Map

func defaultSeed(t test) (int64, error) {
	text := cmp.Or(seedFlag, os.Getenv("STAGEHAND_SEED"), "1")
	if text == "fresh" {
		seed, known := freshSeeds.LoadOrStore(t, rand.Int64N(1e9))
		if t, ok := t.(testing.TB); ok && !known {
			t.Cleanup(func() { freshSeeds.Delete(t) })
		}
		return seed.(int64), nil
	}
	seed, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf(`the seed %q is neither a number nor "fresh"`, text)
	}
	return seed, nil
}
