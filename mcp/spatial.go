package mcp

var spatialOperations = []Operation{}
