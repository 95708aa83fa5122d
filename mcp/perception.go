package mcp

var perceptionOperations = []Operation{}
