package overlay

// A recording must not take the events that a game sends to itself for the player's.
func init() { redirects["events"] = `Input.parse_input_event` }
