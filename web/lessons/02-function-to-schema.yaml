version: 1
prompt: Convert 42 kilometres to miles.
lesson:
  title: From function to schema
  text: |
    The model never sees your code. It sees the JSON under **Schema**, which is made from three things:

    - the function's **name**, by which the model picks it;
    - its **documentation**, which should say what it is for;
    - its **parameters**, whose types and descriptions say what to send.

    Change a word of the documentation, and watch the schema follow. Then change the body: the schema stays as it was.

    `unit` has only two values, so it becomes an `enum`. The same schema checks every call, and arguments that do not
    fit go back to the model as an error. Your function does not run.
  exercises:
    - task: |
        Write a tool `word_count` (in Go, `WordCount`) that takes a `text` and returns an object with the number of
        `words` and of `characters`, spaces included. Run it with the prompt
        `Count the words: small tools make good agents`.
      hint: |
        In Go, return a `map[string]int`, and import `strings` for `strings.Fields`. In Python, return a `dict`, use
        `text.split()`, and add the function to `tools`. In TypeScript, export the function, and use `text.split(" ")`.
        Describe `text` the way that `kilometres` is described.
      checks:
        - { label: word_count has a description, count: tools, where: { name: word_count, description: "" } }
        - label: Its parameter text has one too
          count: tools
          where: { name: word_count, parameters.properties.text.description: "" }
        - label: Its result has 5 words
          count: calls
          where: { name: word_count, arguments.text: small tools make good agents, result.words: 5 }
        - label: Its result has 28 characters
          count: calls
          where: { name: word_count, arguments.text: small tools make good agents, result.characters: 28 }
      solution:
        prompt: "Count the words: small tools make good agents"
        go:
          replace: package tools
          with: |
            package tools

            import "strings"

            // WordCount counts the words and characters of a text.
            func WordCount(
            	text string, // The passage to measure.
            ) map[string]int {
            	return map[string]int{"words": len(strings.Fields(text)), "characters": len([]rune(text))}
            }
        typescript:
          replace: type Unit
          with: |-
            /**
             * Counts the words and characters of a text.
             * @param text The passage to measure.
             */
            export function word_count(text: string) {
              return { words: text.split(" ").length, characters: text.length };
            }

            type Unit
        python:
          replace: agent = Agent(tools=[convert_distance])
          with: |
            def word_count(text: str) -> dict:
                """Count the words and characters of a text.

                Args:
                    text: The passage to measure.
                """
                return {"words": len(text.split()), "characters": len(text)}


            agent = Agent(tools=[convert_distance, word_count])
      wrong_answers:
        - mistake: Both figures are the number of words
          after_solution: true
          go: { replace: "len([]rune(text))", with: len(strings.Fields(text)) }
        - mistake: Both figures are the number of characters
          after_solution: true
          python: { replace: len(text.split()), with: len(text) }
        - mistake: Spaces are not counted
          after_solution: true
          go: { replace: "[]rune(text)", with: 'strings.ReplaceAll(text, " ", "")' }
        - { mistake: A key has another name, after_solution: true, go: { replace: '"characters"', with: '"chars"' } }
        - mistake: The tool has no description
          after_solution: true
          go: { replace: "// WordCount counts the words and characters of a text.", with: "" }
        - mistake: The parameter has none
          after_solution: true
          go: { replace: "// The passage to measure.", with: "" }
  quiz:
    - question: Which change could make a model use a tool differently?
      answers:
        - text: Renaming a variable in its body
          reason: Nothing of the body is sent.
        - text: Rewording its documentation
          correct: true
          reason: That text is the schema's description, and the model reads it with every request.
    - question: A model sends `"yards"` as the unit. What happens?
      answers:
        - text: The function gets "yards"
          reason: Arguments are checked against the schema first.
        - text: The run fails
          reason: A bad call is an ordinary event, and the loop goes on.
        - text: The model is told what was wrong
          correct: true
          reason: The error takes the place of a result, so the model can try again.
  sources:
    go: |
      package tools

      type Unit string

      const (
      	Miles Unit = "miles"
      	Feet  Unit = "feet"
      )

      // ConvertDistance converts from kilometres.
      func ConvertDistance(
      	kilometres float64, // The distance.
      	unit Unit, // What to convert it to.
      ) float64 {
      	if unit == Feet {
      		return kilometres * 3280.84
      	}
      	return kilometres / 1.609344
      }
    python: |
      from typing import Literal

      from agno.agent import Agent


      def convert_distance(
          kilometres: float, unit: Literal["miles", "feet"]
      ) -> float:
          """Convert from kilometres.

          Args:
              kilometres: The distance.
              unit: What to convert it to.
          """
          if unit == "feet":
              return kilometres * 3280.84
          return kilometres / 1.609344


      agent = Agent(tools=[convert_distance])
    typescript: |
      type Unit = "miles" | "feet";

      /**
       * Converts from kilometres.
       * @param kilometres The distance.
       * @param unit What to convert it to.
       */
      export function convert_distance(
        kilometres: number,
        unit: Unit,
      ) {
        if (unit === "feet") return kilometres * 3280.84;
        return kilometres / 1.609344;
      }
