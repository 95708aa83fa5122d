package mcp

import "slices"

// Operations returns the table of game operations.
func Operations() []Operation {
	return slices.Concat(
		instanceOperations, nodeOperations, codeOperations, inputOperations, waitOperations, assertOperations,
		screenshotOperations, performanceOperations, recordingOperations,
		runOperations, spatialOperations, dashcamOperations, feedbackOperations,
	)
}
