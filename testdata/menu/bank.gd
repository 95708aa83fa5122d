extends Node

var coins := 7
var opened_at := Time.get_ticks_msec()
