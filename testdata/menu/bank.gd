extends Node

var coins := 7
