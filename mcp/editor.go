package mcp

var editorOperations = []Operation{}
