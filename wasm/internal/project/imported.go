package project

// ImportedTool is a definition without a body.
type ImportedTool struct{}
