package mcp

var projectOperations = []Operation{}
