// Package gametime relates frames to game time.
package gametime

import "time"

// FrameRate is the number of frames in a second of a game in lockstep.
const FrameRate = 60

// Of returns the game time of some frames.
func Of(frames int) time.Duration { return time.Duration(frames) * time.Second / FrameRate }

// Rounded is [Of] to the millisecond, which is near enough to give the same frames again.
func Rounded(frames int) time.Duration { return Of(frames).Round(time.Millisecond) }
