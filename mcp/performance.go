package mcp

var performanceOperations = []Operation{}
