class_name Tally
extends RefCounted
## State that no node holds.

static var seen: Array[int] = []
