package project

// Lesson is the text that goes with a project.
type Lesson struct{}
