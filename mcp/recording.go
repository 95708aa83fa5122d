package mcp

var recordingOperations = []Operation{}
