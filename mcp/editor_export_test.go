package mcp

var EditedScene, EditorLog = (*Session).editedScene, (*Session).editorLog
