package mcp

var feedbackOperations = []Operation{}
