version: 1
prompt: What is the weather in Oslo?
lesson:
  title: The loop
  text: |
    A model cannot run anything. It can only write "please call this function", and a short loop does the rest:

    1. Send the conversation and the tools' schemas.
    2. The model answers, or asks for calls.
    3. Check each call's arguments, and run it.
    4. Add the results to the conversation.
    5. Go round again, until the model answers.

    Press **Run**, or **Step** to stop along the way. Turn 1 asks for `get_weather`, and turn 2 answers. Open the
    **Request** of turn 2: the result is just one more message.

    The demo model is not a language model but a few rules. It picks the tool that shares the most words with the
    prompt, and reports what came back. The loop and the calls are real. For a real model, press **Model**.
  exercises:
    - task: A model may ask for several calls at once. Change the prompt so that turn 1 has two.
      hint: Ask for the weather in two cities, joined by "and".
      checks:
        - { label: Two calls run in turn 1, count: calls, where: { turn: 1, ran: true, error: null }, at_least: 2 }
      solution:
        prompt: What is the weather in Oslo and Lima?
      wrong_answers:
        - { mistake: It only changes the city, prompt: What is the weather in Lima? }
        - { mistake: The calls are in two turns, prompt: "Get the weather in Oslo, then get the weather in Lima." }
    - task: Make the loop go round once more, with a call in turn 2 and the answer in turn 3.
      hint: The demo model leaves what follows "then" for its next turn. Ask for the weather, then for what to pack.
      checks:
        - { label: A call runs in turn 2, count: calls, where: { turn: 2, ran: true, error: null } }
        - { label: There is a turn 3, count: requests, where: { turn: 3 } }
        - { label: It is the last, count: requests, where: { turn: 4 }, at_most: 0 }
      solution:
        prompt: Get the weather in Oslo, then say what to pack for 12 degrees.
      wrong_answers:
        - { mistake: Both calls are in turn 1, prompt: What is the weather in Oslo and Lima? }
        - mistake: The answer comes in turn 4
          prompt: Get the weather in Oslo, then get the weather in Lima, then say what to pack for 12 degrees.
  quiz:
    - question: Who runs `get_weather`?
      answers:
        - text: The model
          reason: The model writes only a name and arguments. It never gets the code.
        - text: The program around the model
          correct: true
          reason: So that program can check, refuse or log any call.
    - question: When does the loop normally end?
      answers:
        - text: After the first result
          reason: The result goes back to the model, which may ask for more.
        - text: When a reply asks for no call
          correct: true
          reason: That reply is the answer.
        - text: When every tool has been used
          reason: A tool is an offer. Most runs leave some unused.
  sources:
    go: |
      package tools

      // GetWeather reports the weather in a city.
      func GetWeather(
      	city string, // Such as Oslo.
      ) string {
      	// Sample data. A real tool would ask a service.
      	return "12 degrees and cloudy in " + city
      }

      // WhatToPack lists the clothes for a trip.
      func WhatToPack(
      	degrees int, // In Celsius.
      ) string {
      	if degrees < 15 {
      		return "a coat"
      	}
      	return "a sun hat"
      }
    python: |
      from agno.agent import Agent


      def get_weather(city: str) -> str:
          """Report the weather in a city.

          Args:
              city: Such as Oslo.
          """
          # Sample data. A real tool would ask a service.
          return f"12 degrees and cloudy in {city}"


      def what_to_pack(degrees: int) -> str:
          """List the clothes for a trip.

          Args:
              degrees: In Celsius.
          """
          return "a coat" if degrees < 15 else "a sun hat"


      agent = Agent(tools=[get_weather, what_to_pack])
    typescript: |
      /**
       * Reports the weather in a city.
       * @param city Such as Oslo.
       */
      export function get_weather(city: string) {
        // Sample data. A real tool would ask a service.
        return `12 degrees and cloudy in ${city}`;
      }

      /**
       * Lists the clothes for a trip.
       * @param degrees In Celsius.
       */
      export function what_to_pack(degrees: number) {
        return degrees < 15 ? "a coat" : "a sun hat";
      }
