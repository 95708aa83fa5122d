@tool
extends EditorPlugin
## Stagehand in the editor.
