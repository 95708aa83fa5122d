package stagehand

import (
	"fmt"
	"math"
)

// dragStart is a little more than the distance at which Godot begins a drag.
const dragStart = 16

// DragTo drags the node onto target with the left mouse button. Both are waited
// for as by [Locator.Click], and target may appear once the drag has begun.
// Where the game uses Godot's drag and drop, it fails if no drag starts or the
// drop is refused.
func (l *Locator) DragTo(target *Locator) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("DragTo(%v)", target), func(o *op) {
		o.other = o.own(target)
		from := o.aim(l, true, nil)
		var to aimed
		dragging := false
		o.confirmed(from, 0, func() {
			o.hold(func() {
				o.settle()
				// Toward the middle of the screen there is always room.
				middle := scaled(o.ask("input.check_point", args{"point": from.point}).Size, 0.5)
				heading := math.Atan2(middle.Y-from.point.Y, middle.X-from.point.X)
				o.moveTo(sum(from.point, scaled(Vector2{X: math.Cos(heading), Y: math.Sin(heading)}, dragStart)))
				o.settle()
				dragging = o.must("drag.started", from.query(args{"other": target.parts})).Value.(bool)
				o.locator = target
				to = o.aim(target, false, args{"carrying": from.parts[0].Index})
				o.settle()
				o.follow(&to)
			}, LeftButton.input(false))
			o.locator = l
		})
		if dragging {
			o.locator = target
			o.must("drag.dropped", to.query(nil))
		}
	})
}

// DragBy drags the node by a distance, in the root viewport's coordinates, over
// a few frames.
func (l *Locator) DragBy(dx, dy float64) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("DragBy(%v, %v)", dx, dy), func(o *op) {
		from, by := o.aim(l, true, nil), Vector2{X: dx, Y: dy}
		o.must("input.check_point", args{"point": sum(from.point, by)})
		o.confirmed(from, 0, func() {
			o.hold(func() {
				o.glide(func(share float64) { o.moveTo(sum(from.point, scaled(by, share))) })
			}, LeftButton.input(false))
		})
	})
}

// glide lets a press be handled, and then makes a movement in even steps, one
// each frame. The last share is 1.
func (o *op) glide(move func(share float64)) {
	const steps = 10
	o.settle()
	for i := range steps {
		move(float64(i+1) / steps)
		o.settle()
	}
}

func sum(a, b Vector2) Vector2             { return Vector2{X: a.X + b.X, Y: a.Y + b.Y} }
func scaled(v Vector2, by float64) Vector2 { return Vector2{X: v.X * by, Y: v.Y * by} }
