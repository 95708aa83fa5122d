package project

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// follow keeps the scene's paths right for a node that gets the path to, or is
// removed if that is empty. It notes what it cannot keep right.
func (e *edit) follow(from, to string) {
	m := e.newMove(e.document, moved(from, to))
	e.noteScripts(m, e.nodes)
	if from != "." {
		users := map[string]string{}
		for _, res := range e.paths(".tscn") {
			if res != e.path {
				users[res] = e.consult(res).text
			}
		}
		e.noteUsers(e.path, m.to, users, 0)
	}
	tracks := map[*gdtext.Section][]int{}
	for _, r := range m.rewrites(e.nodes) {
		switch track := trackKey.FindStringSubmatch(r.key); {
		case r.problem != "":
			e.noteIn(r.file, r.line, "%s", r.problem)
		case r.gone && track != nil && r.section.Tag == subTag:
			number, _ := strconv.Atoi(track[2])
			tracks[r.section] = append(tracks[r.section], number)
			e.note(r.line, "the track for %s was removed with its node", r.section.Props.Get(r.key))
		default:
			r.section.Props.Set(r.key, r.value, func(string) bool { return true })
			if r.gone {
				e.note(r.line, "%s pointed at the removed node, and that path is now empty", r.key)
			}
		}
	}
	for s, numbers := range tracks {
		removeTracks(s, numbers)
	}
	e.noteLookups(from)
	e.Keep(func(s *gdtext.Section) bool { return m.header(s) || s.Tag == "node" })
}

// trackKey matches a property of an animation's track, or of a synchronizer's.
var trackKey = regexp.MustCompile(`^(tracks|properties)/(\d+)/(.+)`)

// removeTracks closes the gaps too, as Godot reads tracks only in an unbroken row.
func removeTracks(s *gdtext.Section, numbers []int) {
	slices.Sort(numbers)
	var kept gdtext.Entries
	for _, e := range s.Props {
		if m := trackKey.FindStringSubmatch(e.Key); m != nil {
			number, _ := strconv.Atoi(m[2])
			if below, removed := slices.BinarySearch(numbers, number); removed {
				continue
			} else if below > 0 {
				e = gdtext.Entry{Key: fmt.Sprintf("%s/%d/%s", m[1], number-below, m[3]), Value: e.Value}
			}
		}
		kept = append(kept, e)
	}
	s.Props = kept
}

// noteLookups notes the paths whose start is not known, if they have a node's name in them.
func (e *edit) noteLookups(at string) {
	name := e.byPath[at].Attrs.Text("name")
	look := func(file string, line int, written string) {
		names, _, _ := strings.Cut(strings.ReplaceAll(written, "%", ""), ":")
		if strings.Contains("/"+names+"/", "/"+name+"/") {
			e.noteIn(file, line, "the path %q may lead through the node, and was not changed", written)
		}
	}
	for _, n := range e.nodes {
		for _, entry := range n.Props {
			for _, written := range gdtext.Arguments(entry.Value, "NodePath") {
				if path.IsAbs(written) {
					look(e.path, entry.Line, written)
				}
			}
		}
	}
	for _, res := range e.paths(".gd") {
		if strings.Contains(e.consult(res).text, name) && e.outline(res) != nil {
			for _, mention := range e.outline(res).Lookups {
				look(res, mention.Line, mention.Path)
			}
		}
	}
}

// noteScripts notes the paths that a move breaks in the scripts of some nodes.
func (e *edit) noteScripts(m *move, nodes []node) {
	for _, n := range nodes {
		if m.to(n.path) == "" {
			continue
		}
		for _, c := range e.shapeOf(e.stack(m.scene, n.path)).scripts {
			for _, mention := range c.Nodes {
				line := c.offset + mention.Line
				if now, gone := m.respell(mention.Path, n.path); gone {
					e.noteIn(c.file, line, "the script uses %q, which is removed", mention.Path)
				} else if now != mention.Path && m.copying {
					e.noteIn(c.file, line, "the script uses %q, which for the copy would have to be %q", mention.Path, now)
				} else if now != mention.Path {
					e.noteIn(c.file, line, "the script uses %q, which must become %q", mention.Path, now)
				}
			}
		}
	}
}

// noteUsers notes what a mapping of a scene's nodes breaks in the scenes that
// instance or inherit it, and in theirs. scenes has the texts of those to look at.
func (e *edit) noteUsers(scene string, to mapping, scenes map[string]string, depth int) {
	uid := e.uidOf(scene)
	var users []string
	for res, text := range scenes {
		if depth < maxNesting && (strings.Contains(text, path.Base(scene)) || uid != "" && strings.Contains(text, uid)) {
			users = append(users, res)
		}
	}
	for _, res := range slices.Sorted(slices.Values(users)) {
		d, instances := e.parsed(res), map[string]bool{}
		if d == nil || len(e.notes) > maxNotes {
			continue
		}
		for _, n := range d.nodes {
			if e.instanced(d, n.Section) == scene {
				instances[n.path] = true
			}
		}
		if len(instances) > 0 {
			m := e.newMove(d, lifted(to, instances))
			e.noteUser(m)
			text := scenes[res]
			delete(scenes, res) // Scenes may instance each other in a circle.
			e.noteUsers(res, m.to, scenes, depth+1)
			scenes[res] = text
		}
	}
}

// lifted applies a mapping inside each of some instances.
func lifted(to mapping, instances map[string]bool) mapping {
	return func(at string) string {
		for top := at; within(top, ".") && top != "." && !path.IsAbs(top); {
			if top = path.Dir(top); instances[top] {
				if inner := to(relative(top, at)); inner == "" {
					return ""
				} else if inner != relative(top, at) {
					return path.Join(top, inner)
				}
			}
		}
		return at
	}
}

// noteUser notes what a move breaks in its scene, which is not the edited one.
func (e *edit) noteUser(m *move) {
	d := m.scene
	broken := func(line int, at string) {
		if now := m.to(at); now == "" {
			e.noteIn(d.path, line, "this uses %q, which is removed", at)
		} else if now != at {
			e.noteIn(d.path, line, "this uses %q, which must become %q", at, now)
		}
	}
	for _, n := range d.nodes {
		broken(n.Line, n.path)
	}
	for _, s := range d.Sections {
		for _, key := range pathAttrs[s.Tag] {
			if s.Tag != "node" {
				broken(s.Line, path.Clean(s.Attrs.Text(key)))
			}
		}
	}
	for _, r := range m.rewrites(d.nodes) {
		if r.problem != "" {
			e.noteIn(r.file, r.line, "%s", r.problem)
		} else if r.gone {
			e.noteIn(r.file, r.line, "%s points at the removed node", r.key)
		} else {
			e.noteIn(r.file, r.line, "%s must become %.200s", r.key, r.value)
		}
	}
	e.noteScripts(m, d.nodes)
}
