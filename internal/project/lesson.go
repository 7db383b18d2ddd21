package project

import "encoding/json"

// Lesson is the text, exercises and quiz that go with a project. The page
// shows and checks them, as docs/teaching.md describes.
type Lesson struct {
	Title string `json:"title" jsonschema:"required"`
	// Text is Markdown, as are tasks, hints, questions and reasons.
	Text string `json:"text" jsonschema:"required"`
	// Sources holds the starting code by language.
	Sources   map[string]string `json:"sources,omitempty"`
	Exercises []Exercise        `json:"exercises,omitempty"`
	Quiz      []QuizQuestion    `json:"quiz,omitempty"`
	// Next is the name of one of the site's lessons, or an address.
	Next     string          `json:"next,omitempty"`
	Progress *LessonProgress `json:"progress,omitempty"`
}

// Exercise is passed by one completed run that meets all its checks.
type Exercise struct {
	Task   string          `json:"task" jsonschema:"required"`
	Checks []ExerciseCheck `json:"checks" jsonschema:"required,minItems=1"`
	Hint   string          `json:"hint,omitempty"`
	// Solution and WrongAnswers are for the tests of a lesson, and are left out of what students get.
	Solution     json.RawMessage   `json:"solution,omitempty"`
	WrongAnswers []json.RawMessage `json:"wrong_answers,omitempty"`
}

// ExerciseCheck counts the things of one kind in a run that match Where.
type ExerciseCheck struct {
	Label   string                     `json:"label" jsonschema:"required"`
	Count   string                     `json:"count" jsonschema:"required"`
	Where   map[string]json.RawMessage `json:"where,omitempty"`
	AtLeast *int                       `json:"at_least,omitempty" jsonschema:"minimum=0"`
	AtMost  *int                       `json:"at_most,omitempty" jsonschema:"minimum=0"`
}

// QuizQuestion has at least one correct answer.
type QuizQuestion struct {
	Question string       `json:"question" jsonschema:"required"`
	Answers  []QuizAnswer `json:"answers" jsonschema:"required"`
}

// QuizAnswer says why it is right or wrong.
type QuizAnswer struct {
	Text    string `json:"text" jsonschema:"required"`
	Correct bool   `json:"correct,omitempty"`
	Reason  string `json:"reason" jsonschema:"required"`
}

// LessonProgress is what the page adds to a student's copy.
type LessonProgress struct {
	// From is the name or address that the lesson was opened by.
	From string `json:"from,omitempty"`
	// Start is the rest of the project as it was opened, to which Reset returns.
	Start Project `json:"start" jsonschema:"required"`
	// Passed lists exercises, and Chosen gives an answer for a question, all by position from 0.
	Passed []int          `json:"passed,omitempty"`
	Chosen map[string]int `json:"chosen,omitempty"`
}
