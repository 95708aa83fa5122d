extends Node
## A large tree: groups of 100 nodes, a tenth of them labels, and one button.

var churning := false


func build(count: int) -> void:
	for i: int in count / 100:
		var group := Node2D.new()
		for j: int in 99:
			var node: Node = Label.new() if j < 10 else Node2D.new()
			node.name = "N%d_%d" % [i, j]
			node.set("text", "Label %d %d" % [i, j])
			group.add_child(node)
		add_child(group)
	var button := Button.new()
	button.name = "Go"
	button.text = "Go on"
	button.position = Vector2(300, 300)
	add_child(button)


func _process(_delta: float) -> void:
	if churning:
		var bullet := Node2D.new()
		add_child(bullet)
		bullet.queue_free()
