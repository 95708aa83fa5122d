package mcp

var dashcamOperations = []Operation{}
