version: 1
prompt: Ask the forecaster about the weather in Oslo.
agent:
  members:
    - { name: Forecaster, role: Knows the weather, tools: [get_weather] }
lesson:
  title: A team
  text: |
    A team needs no new machinery. The leader has a tool, `delegate_task_to_member`, and a call of it runs another
    agent's loop. That member's answer is the call's result.

    The members are under **Team**, below the source. Press **Run**, and see the forecaster's turns nested in the
    leader's call. Open their first **Request**: it has the task and `get_weather`, and nothing else of the conversation.

    So each agent chooses among a few tools, at the price of more requests. A real leader picks a member by role and
    writes the task itself. The demo model needs the member's name in the prompt, and passes your words on.
  exercises:
    - task: |
        The leader still holds `find_train`. Give it to a new member, Conductor, and get both members to work in one run.
      hint: |
        Under **Team**, press **Add a member**, and fill in **Name** and **Tools**. Then run
        `Ask the forecaster about Oslo, then ask the conductor about Bergen`.
      checks:
        - label: The forecaster calls get_weather
          count: calls
          where: { member: forecaster, name: get_weather, ran: true }
        - label: The conductor calls find_train
          count: calls
          where: { member: conductor, name: find_train, ran: true }
      solution:
        prompt: Ask the forecaster about Oslo, then ask the conductor about Bergen
        agent:
          members:
            - { name: Forecaster, role: Knows the weather, tools: [get_weather] }
            - { name: Conductor, role: Knows the trains, tools: [find_train] }
      wrong_answers:
        - { mistake: Only the conductor is asked, after_solution: true, prompt: Ask the conductor about Bergen }
        - { mistake: There is no conductor, prompt: "Ask the forecaster about Oslo, then find a train to Bergen" }
        - mistake: The conductor has no tool
          after_solution: true
          agent:
            members:
              - { name: Forecaster, role: Knows the weather, tools: [get_weather, find_train] }
              - { name: Conductor, role: Knows the trains }
  quiz:
    - question: What does the leader's model get back from a member?
      answers:
        - text: All its calls and results
          reason: The trace shows you those, but they stay in the member's own conversation.
        - text: Only its answer
          correct: true
          reason: It is a tool's result like any other, which keeps the leader's conversation short.
    - question: One agent does a job well with two tools. Would a team do it better?
      answers:
        - text: Probably not
          correct: true
          reason: It would add requests, and a hand-over at which details can be lost.
        - text: Yes, more agents know more
          reason: They may all be the same model. A team helps when one agent has too much to choose from.
  sources:
    go: |
      package tools

      // GetWeather reports the weather in a city.
      func GetWeather(city string) string {
      	return "12 degrees and cloudy in " + city // sample data
      }

      // FindTrain finds the next train to a city.
      func FindTrain(city string) string {
      	return "the 08:25 to " + city // sample data
      }
    python: |
      def get_weather(city: str) -> str:
          """Report the weather in a city."""
          return f"12 degrees and cloudy in {city}"  # sample data


      def find_train(city: str) -> str:
          """Find the next train to a city."""
          return f"the 08:25 to {city}"  # sample data
    typescript: |
      /** Reports the weather in a city. */
      export function get_weather(city: string) {
        return `12 degrees and cloudy in ${city}`; // sample data
      }

      /** Finds the next train to a city. */
      export function find_train(city: string) {
        return `the 08:25 to ${city}`; // sample data
      }
