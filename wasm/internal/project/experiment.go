package project

// Experiment holds the cases and the variants to compare.
type Experiment struct{}
