package stagehand

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Pictures cost far more than a test's frames do, so a test takes none. To get
// them, its tape is played again in a fresh game, which repeats to the frame.
const (
	// A trace has pictures of every one of the last steps, and of an even spread of the others.
	picturedLast, picturedEarlier = 40, 80
	// The filmstrip has a picture every filmStep frames, over the last filmFrames.
	filmFrames, filmStep = 3 * frameRate, 6
	// It also has this many over the whole test, since a wait may fail long after its cause.
	overviewPictures = 40
	// A clip has a picture every clipStep frames or, if it is long, clipPictures in all.
	clipStep, clipPictures = 3, 400
	clipDelay              = 100 * clipStep / frameRate
	// After pictureTime only the end of the test gets pictures, and after twice that only its last steps.
	pictureTime = 30 * time.Second
)

const filmstrip = "filmstrip"

// A player plays a tape.
type player struct {
	ctx     context.Context
	tape    *tape
	in      *Instance
	userDir string
	// earlier counts the frames of the runs before a restart.
	earlier int
	// step is the number of the step that is being played.
	step  int
	began time.Time
	// renamed maps the ids and keys of the first run's objects to this one's.
	renamed map[any]any

	// blind is true if it takes no pictures.
	blind   bool
	moments []*moment
	clip    [][]byte
	// note says why the pictures are not to be trusted, or stop early.
	note string
	// stopped says why it could not play on.
	stopped string
}

// newPlayer returns a player whose game, once launched, is another like original's.
func newPlayer(ctx context.Context, original *Instance, launched config) (_ *player, err error) {
	p := &player{ctx: ctx, tape: original.tape, step: 1, began: time.Now(), renamed: map[any]any{}}
	p.in = newInstance(original.projectDir)
	p.in.config = launched
	p.in.config.port = 0
	if p.in.config.show {
		p.in.config.show, p.in.config.display = false, godotproc.Private
	}
	if p.in.home, err = godotproc.NewHome(); err == nil {
		p.userDir = p.in.home.UserDir(original.project)
	}
	return p, err
}

func replay(ctx context.Context, original *Instance) *player {
	p, err := newPlayer(ctx, original, original.tape.launched)
	if err != nil {
		p.stop(err.Error())
		return p
	}
	defer p.in.Close()
	p.in.config.counts, p.in.config.coverDir = p.in.config.coverDir != "", "" // Its lines have been counted once.
	if original.run.frame+p.tape.earlier == 0 {
		return p
	}
	for r := range p.tape.records() {
		if !p.play(r) {
			return p
		}
	}
	if last := p.tape.last; last != nil {
		if again := p.in.run.look(ctx, nil, tracePicture, false); again == nil || !bytes.Equal(again.Picture, last.Picture) {
			p.note += "These pictures are from playing the test again, which ended on another picture. Only the last one is from the test itself."
		}
	}
	return p
}

func (p *player) stop(why string) bool {
	p.stopped = why
	p.note += fmt.Sprintf("The pictures end at step %d, because %s.", p.step, why)
	return false
}

func (p *player) launch(r *record) bool {
	if old := p.in.run; old != nil {
		if seen, lost := old.call(p.ctx, request{op: "outside.date"}); lost == nil {
			p.in.config.date = dateOf(seen, p.in.config.date)
		}
		old.stop(true)
	}
	p.earlier = r.Frame
	err := os.RemoveAll(p.userDir)
	for name, data := range r.Files {
		err = errors.Join(err, files.Write(filepath.Join(p.userDir, name), data))
	}
	if err != nil {
		return p.stop(err.Error())
	}
	if failed := p.in.launch(p.ctx, ""); failed != nil && failed.Kind != ErrGame {
		return p.stop("the game did not start again: " + failed.Reason)
	}
	return true
}

func (p *player) frame() int { return p.earlier + p.in.run.frame }

func (p *player) play(r *record) bool {
	switch {
	case r.Launch:
		return p.launch(r)
	case r.Request != nil:
		return p.repeat(r)
	case r.Step != nil:
		p.lookAt(r, "after the step")
		p.step++
	default:
		p.lookAt(r, r.Mark)
	}
	return true
}

// repeat makes a request again, and stops on the way for pictures.
func (p *player) repeat(r *record) bool {
	var fields []any
	if decode(r.Request, &fields) != nil || len(fields) < 3 {
		return p.stop("the recording cannot be read")
	}
	req := request{op: fields[0].(string), args: p.rename(fields[1]), wall: slice}
	for first := true; first || p.frame() < r.Frame; first = false {
		before := p.frame()
		req.frames = p.nextPicture(r.Frame) - before
		if _, lost := p.in.run.call(p.ctx, req); lost != nil {
			return p.stop("playing the test again failed: " + lost.Reason)
		}
		result := p.in.run.received
		if p.frame() == r.Frame && r.Result != nil && !bytes.Equal(r.Result, result) {
			was, _ := variant.Unmarshal(r.Result) // Both have been read once.
			is, _ := variant.Unmarshal(result)
			var then, now sight
			if errors.Join(variant.IntoPartial(was, &then), variant.IntoPartial(is, &now)) != nil || then.Code != now.Code {
				return p.stop("the game did something else when it was played again")
			}
			if !p.align(was, is, false) && req.op != "watch.printed" && p.note == "" {
				p.note = fmt.Sprintf("At step %d the game gave another answer when it was played again, so later pictures may not show this run. ", p.step)
			}
		}
		if p.frame() > before && !p.blind {
			p.takeDue()
		}
	}
	return true
}

func (p *player) clipEvery() int { return max(clipStep, p.tape.stepStart/clipPictures) }

func (p *player) overviewEvery() int {
	return filmStep * (1 + p.tape.stepStart/(overviewPictures*filmStep))
}

func (p *player) inFilm(frame int) bool {
	left := p.tape.stepStart - frame
	return left > 0 && (left <= filmFrames && left%filmStep == 0 || left%p.overviewEvery() == 0)
}

func (p *player) inClip(frame int) bool {
	return p.tape.launched.clip && (frame%p.clipEvery() == 0 || frame == p.tape.stepStart)
}

// nextPicture returns the next frame of the filmstrip or the clip, or else limit.
func (p *player) nextPicture(limit int) int {
	if p.blind {
		return limit
	}
	next := p.frame() + 1
	for next < limit && !p.inFilm(next) && !p.inClip(next) {
		next++
	}
	return min(next, limit)
}

func (p *player) takeDue() {
	if p.inFilm(p.frame()) {
		p.lookAt(&record{}, filmstrip)
	}
	if p.inClip(p.frame()) {
		if m := p.in.run.look(p.ctx, nil, clipPicture, false); m != nil && m.Picture != nil {
			p.clip = append(p.clip, m.Picture)
		}
	}
}

func (p *player) lookAt(r *record, label string) {
	left := p.tape.steps - p.step
	spread := 1 + (p.tape.steps-picturedLast)/picturedEarlier
	spent := time.Since(p.began)
	skip := left >= picturedLast && p.step%spread != 0 || spent > pictureTime && left > 3
	if label == filmstrip {
		skip = spent > pictureTime && p.tape.stepStart-p.frame() > filmFrames || spent > 2*pictureTime
	}
	if skip {
		return
	}
	query, _ := variant.Unmarshal(r.Query) // Without a query, this is nil.
	if m := p.in.run.look(p.ctx, p.rename(query), tracePicture, true); m != nil {
		m.shot, m.pointer = trace.Shot{Step: p.step, Frame: p.frame(), Label: label}, r.Pointer
		if n := len(p.moments) - 1; n >= 0 && p.moments[n].shot.Label == filmstrip && p.moments[n].shot.Frame == p.frame() {
			p.moments = p.moments[:n]
		}
		p.moments = append(p.moments, m)
	}
}

// ownToARun matches the instance ids and temporary folders in a text.
var ownToARun = regexp.MustCompile(`-?\d{8,}|stagehand-home-\w+`)

// isID tells an instance id, which holds a serial number above its slot, from a game's own numbers.
func isID(n int64) bool { return n >= 1<<24 || n < -1<<24 }

// align learns which objects of this run are which of the first, from a result
// of each. It reports whether the two are the same otherwise.
func (p *player) align(was, is any, isKey bool) bool {
	if reflect.TypeOf(was) != reflect.TypeOf(is) {
		return false
	}
	switch was := was.(type) {
	case int64:
		if isID(was) && isID(is.(int64)) {
			p.renamed[was] = is
			return true
		}
	case string:
		if isKey && was != is {
			p.renamed[was] = is
		}
		return ownToARun.ReplaceAllString(was, "") == ownToARun.ReplaceAllString(is.(string), "")
	case variant.PackedByteArray, variant.RID, variant.Signal:
		return true
	case Object:
		return p.align(was.ID, is.(Object).ID, false)
	case variant.Array:
		items := is.(variant.Array).Items
		same := len(items) == len(was.Items)
		for i := 0; same && i < len(items); i++ {
			same = p.align(was.Items[i], items[i], false)
		}
		return same
	case variant.Dictionary:
		entries := is.(variant.Dictionary).Entries
		same := len(entries) == len(was.Entries)
		for i, old := range was.Entries[:min(len(entries), len(was.Entries))] {
			same = p.align(old.Value, entries[i].Value, old.Key == "key") && same
		}
		return same
	}
	return variant.Format(was) == variant.Format(is)
}

// rename points a request of the first run at this run's objects.
func (p *player) rename(value any) any {
	switch v := value.(type) {
	case int64, string:
		if now, ok := p.renamed[v]; ok {
			return now
		}
	case Object:
		v.ID = p.rename(v.ID).(int64)
		return v
	case variant.Array:
		for i, item := range v.Items {
			v.Items[i] = p.rename(item)
		}
	case variant.Dictionary:
		for i, entry := range v.Entries {
			v.Entries[i].Value = p.rename(entry.Value)
		}
	}
	return value
}
