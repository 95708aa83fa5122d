package stagehand

import (
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// args are the arguments of one of the agent's operations.
type args map[string]any

// A request is described in the agent's core/client.gd.
type request struct {
	op     string
	args   any
	frames int
	wall   time.Duration
	paced  bool
}

// A sight is the result of an operation: facts under a code.
type sight struct {
	Code   string
	Value  any
	Single bool
	// Mobile is true for a target that need not stand still.
	Mobile bool
	// Other is true if the code is about the second of two locators.
	Other  bool
	Detail string
	Count  int
	Dead   int
	Names  []string
	Node   target
	Nodes  []target
	Point  Vector2
	Size   Vector2
	Rect   Rect2
	Pixels []byte
}

// A reply is what comes with every result.
type reply struct {
	Frame, Tick int
	enginelog.Batch
	Result            []byte
	Networked, Frozen bool
}

func parseReply(message []byte) (r reply, seen sight, _ error) {
	err := decode(message, &r)
	if err == nil {
		err = decode(r.Result, &seen)
	}
	return r, seen, err
}

func decode(message []byte, target any) error {
	value, err := variant.Unmarshal(message)
	if err != nil || value == nil {
		return err
	}
	return variant.IntoPartial(value, target)
}
