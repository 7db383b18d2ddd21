version: 1
model: { base_url: "", id: granite-4.0-350m, api: local }
prompt: What is the weather in Oslo?
lesson:
  title: What the model sees
  text: |
    This lesson uses a real model that runs in the page. If it is not here yet, agree to the download above.

    A request is JSON, but a model only ever reads one text and continues it. Press **Run**, and open **What the model
    sees** under turn 1. A chat template has written your function's schema into the text, with a note on how to ask for
    a call. The model then wrote `<tool_call>` and some JSON, and a parser turned that into the call.

    Open it under turn 2 as well. The call and its result are now more of the same text. The function's body is nowhere:
    all that the model knows of a tool is the marked part, and every token of that is sent with every request.
  exercises:
    - task: Describe the parameter `city`, and run again. Find your words in the marked schema, and see what they cost.
      hint: In Go, write a comment after the parameter. Python has `Args:` for it, and TypeScript `@param`.
      checks:
        - {
            label: The parameter has a description,
            count: tools,
            where: { parameters.properties.city.description: "" },
          }
      solution:
        go: { replace: "city string,", with: "city string, // Such as Lima." }
        python: { replace: 'in a city."""', with: "in a city.\n\n    Args:\n        city: Such as Lima.\n    \"\"\"" }
        typescript: { replace: "in a city. */", with: "in a city.\n * @param city Such as Lima.\n */" }
    - task: Give the agent an instruction, and run it in a new session. Does it come before or after the tools?
      hint: Under **Agent**, write "Answer in one short sentence." The template decides where it goes.
      checks:
        - { label: The request has a system message, count: requests, where: { system: "" } }
      solution:
        agent: { instructions: [Answer in one short sentence.] }
  quiz:
    - question: How does a model learn which tools there are?
      answers:
        - text: It reads their code
          reason: The code is never sent.
        - text: Their schemas are part of the text that it reads
          correct: true
          reason: So a description is a prompt, and is paid for as one.
        - text: The server connects them to it
          reason: The server only writes the schemas into the text, and looks for calls in the reply.
    - question: What does the model itself produce when it calls a tool?
      answers:
        - text: Text in an agreed form
          correct: true
          reason: If it gets the form wrong, there is no call, and the text comes back as an answer.
        - text: The tool's result
          reason: The loop runs the tool, and adds the result to the text for the next turn.
  sources:
    go: |
      package tools

      // GetWeather reports the weather in a city.
      func GetWeather(
      	city string,
      ) string {
      	return "12 degrees and cloudy in " + city // sample data
      }
    python: |
      def get_weather(city: str) -> str:
          """Reports the weather in a city."""
          return f"12 degrees and cloudy in {city}"  # sample data
    typescript: |
      /** Reports the weather in a city. */
      export function get_weather(city: string) {
        return `12 degrees and cloudy in ${city}`; // sample data
      }
