shader_type canvas_item;

void fragment() {
	COLOR = nonsense;
}
