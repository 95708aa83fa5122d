package mcp

import "slices"

// Operations returns the table of game operations.
func Operations() []Operation {
	return slices.Concat(
		instanceOperations, nodeOperations, codeOperations, inputOperations, waitOperations, assertOperations,
		screenshotOperations, performanceOperations, recordingOperations,
		runOperations, spatialOperations, dashcamOperations, feedbackOperations, perceptionOperations,
	)
}

// ProjectOperations returns the operations on a project's files, and on assets.
func ProjectOperations() []Operation { return slices.Concat(projectOperations, assetOperations) }

// EditorOperations returns the operations on a running editor.
func EditorOperations() []Operation { return slices.Clone(editorOperations) }
