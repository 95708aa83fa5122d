package project

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A Connection makes a signal of one node call a method of another.
type Connection struct {
	Signal string `json:"signal"`
	From   string `json:"from"`
	To     string `json:"to"`
	Method string `json:"method"`
	// Binds is an array of further arguments, in Godot's syntax, or "".
	Binds    string `json:"binds,omitempty"`
	Deferred bool   `json:"deferred,omitempty"`
	OneShot  bool   `json:"one_shot,omitempty"`
}

// The bits of a connection's flags.
const (
	deferred = 1 << iota
	persists
	oneShot
	_
	appendsSource
)

func (c Connection) flags() int {
	flags := persists
	if c.Deferred {
		flags |= deferred
	}
	if c.OneShot {
		flags |= oneShot
	}
	return flags
}

func readConnection(s *gdtext.Section) Connection {
	flags, _ := strconv.Atoi(s.Attrs.Get("flags")) // There may be none.
	return Connection{s.Attrs.Text("signal"), s.Attrs.Text("from"), s.Attrs.Text("to"), s.Attrs.Text("method"), s.Attrs.Get("binds"), flags&deferred != 0, flags&oneShot != 0}
}

// connection returns the section that connects the same signal and method as c, or nil.
func (d *document) connection(c Connection) *gdtext.Section {
	for _, s := range d.Sections {
		if s.Tag == "connection" {
			if other := readConnection(s); other.Signal == c.Signal && other.From == c.From && other.To == c.To && other.Method == c.Method {
				return s
			}
		}
	}
	return nil
}

// Connect works out the adding of a connection. A method that is yet to be written is a note.
func (p *Project) Connect(ctx context.Context, scene string, c Connection) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) (err error) {
		if c.From, err = e.find(c.From); err != nil {
			return err
		}
		if c.To, err = e.find(c.To); err != nil {
			return err
		}
		if !identifier.MatchString(c.Signal) || !identifier.MatchString(c.Method) {
			return ErrInvalid.at(e.path, e.lineOf(c.From), "the signal %q and the method %q must both be plain names", c.Signal, c.Method)
		}
		if s := e.connection(c); s != nil {
			return ErrExists.at(e.path, s.Line, "that connection exists already")
		}
		noSignal, noMethod := e.judge(e.document, c)
		if noSignal != "" {
			return ErrInvalid.at(e.path, e.lineOf(c.From), "%s", noSignal)
		} else if noMethod != "" {
			e.note(e.lineOf(c.To), "%s", noMethod)
		}
		s := &gdtext.Section{Tag: "connection"}
		for key, value := range map[string]string{"signal": c.Signal, "from": c.From, "to": c.To, "method": c.Method} {
			setText(s, key, value)
		}
		if flags := c.flags(); flags != persists { // Godot leaves the default out.
			setAttr(s, "flags", strconv.Itoa(flags))
		}
		if c.Binds != "" {
			binds, err := e.value(c.Binds, classes.Property{Type: "Array"}, s)
			if err != nil {
				return about("binds", err)
			}
			setAttr(s, "binds", binds.String())
		}
		if problem := e.miscount(e.document, s); problem != "" {
			e.note(e.lineOf(c.To), "%s", problem)
		}
		e.addConnection(s)
		e.makeEditable(c.From)
		e.makeEditable(c.To)
		return nil
	})
}

// judge says if a connection's signal or its method is known not to exist.
func (s *survey) judge(d *document, c Connection) (noSignal, noMethod string) {
	from, to := s.shapeOf(s.stack(d, c.From)), s.shapeOf(s.stack(d, c.To))
	if signals, _ := s.members(from); s.known(from) && !slices.Contains(signals, c.Signal) {
		noSignal = fmt.Sprintf("the node %q has no signal %q%s", c.From, c.Signal, suggest.Suffix(c.Signal, signals))
	}
	if _, methods := s.members(to); s.known(to) && !slices.Contains(methods, c.Method) {
		noMethod = fmt.Sprintf("the node %q has no method %q for the signal %s", c.To, c.Method, c.Signal)
	}
	return noSignal, noMethod
}

// miscount says if a connection's method is known not to take the arguments that it would get.
func (s *survey) miscount(d *document, section *gdtext.Section) string {
	c := readConnection(section)
	from, to := s.shapeOf(s.stack(d, c.From)), s.shapeOf(s.stack(d, c.To))
	emits, takes := s.arity(from, c.Signal, true), s.arity(to, c.Method, false)
	unbinds, _ := strconv.Atoi(section.Attrs.Get("unbinds")) // There may be none.
	flags, _ := strconv.Atoi(section.Attrs.Get("flags"))
	binds, _ := gdtext.ParseValue(c.Binds)
	given := emits[1] - unbinds + len(binds.Items)
	if flags&appendsSource != 0 {
		given++
	}
	if !s.known(from) || !s.known(to) || emits[1] < 0 || given >= takes[0] && (given <= takes[1] || takes[1] < 0) {
		return ""
	}
	wanted := takes[0]
	if given > wanted {
		wanted = takes[1]
	}
	return fmt.Sprintf("the signal %s calls %s of %q with the wrong number of arguments: it gives %d, and the method takes %d", c.Signal, c.Method, c.To, given, wanted)
}

// Disconnect works out the removing of the connection that has c's signal, nodes and method.
func (p *Project) Disconnect(ctx context.Context, scene string, c Connection) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) error {
		for _, end := range []*string{&c.From, &c.To} {
			if at, err := e.find(*end); err == nil { // A connection to a node that is gone can be removed too.
				*end = at
			}
		}
		found := e.connection(c)
		if found == nil {
			return ErrInvalid.errorf("the scene does not connect %s of %q to %s of %q", c.Signal, c.From, c.Method, c.To)
		}
		e.Keep(func(s *gdtext.Section) bool { return s != found })
		return nil
	})
}
