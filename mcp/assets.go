package mcp

var assetOperations = []Operation{}
