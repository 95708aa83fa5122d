extends Node


func never() -> void:
	print("</table><script>alert(1)</script>") # 0
