package stagehand

import "fmt"

// Bounds returns the part of the node that is on screen, in the coordinates
// that [Game.ClickAt] takes. It takes no frames.
func (l *Locator) Bounds() (bounds Rect2) {
	l.game.t.Helper()
	l.do("Bounds()", func(o *op) {
		seen := o.must("places.on_screen", l.query(args{"measure": true}))
		if bounds = seen.Rect; seen.Value == false {
			o.fail(failure(ErrNotActionable, "node is hidden or off screen"))
		}
	})
	return bounds
}

// ToBeOnScreen asserts that the node is visible, and that some of it lies within
// the screen and the controls that clip it.
func (e *Expectation) ToBeOnScreen() {
	e.subject.game.t.Helper()
	e.assertOnNode("ToBeOnScreen()", func(o *op) {
		e.checkEither(o, "places.on_screen", args{"measure": false}, "on screen", "hidden or off screen")
	})
}

// ToOverlap asserts that the node overlaps another. Two collision objects do if
// their shapes do. Any others do if the boxes around them do.
func (e *Expectation) ToOverlap(other *Locator) {
	e.subject.game.t.Helper()
	e.assertOnNode(fmt.Sprintf("ToOverlap(%v)", other), func(o *op) {
		o.other = o.own(other)
		e.checkEither(o, "places.overlap", args{"other": other.parts}, "overlapping it", "apart from it")
	})
}

func (e *Expectation) checkEither(o *op, name string, arguments args, yes, no string) {
	e.check(o, condition{name, e.subject.query(arguments), "a node that is " + yes, func(seen sight) claim {
		state := map[any]string{true: yes, false: no}[seen.Value]
		return claim{seen.Value == true, state, func() *Error { return failure(ErrAssertion, "node is %s", state) }}
	}})
}

// ToBeNear asserts that the node's global position, or a Control's middle, is
// at most distance from a [Vector2], a [Vector3] or another [*Locator].
func (e *Expectation) ToBeNear(place any, distance float64) {
	e.subject.game.t.Helper()
	e.assertOnNode(fmt.Sprintf("ToBeNear(%s, %v)", showArguments(place), distance), func(o *op) {
		o.require(distance >= 0, "the distance is negative, or not a number")
		arguments := args{}
		if other, ok := place.(*Locator); ok {
			o.other = o.own(other)
			arguments["other"] = other.parts
		} else {
			arguments["point"] = o.point(place)
		}
		e.check(o, condition{"places.distance", e.subject.query(arguments), fmt.Sprint("a distance of at most ", distance), func(seen sight) claim {
			got := seen.Value.(float64)
			state := map[bool]string{true: "near", false: "too far"}[got <= distance]
			return claim{got <= distance, state, func() *Error {
				return failure(ErrAssertion, "node is %.6g away, at %s", got, seen.Detail)
			}}
		}})
	})
}

// Point returns the middle of a Control, or the origin of a 2D node, in the
// coordinates that [Game.ClickAt] takes. It takes no frames.
func (l *Locator) Point() (point Vector2) {
	l.game.t.Helper()
	l.do("Point()", func(o *op) { point = o.must("inspect.point", l.query(nil)).Point })
	return point
}
