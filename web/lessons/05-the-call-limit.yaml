version: 1
sample_data: true
prompt: Get the stock prices of AAA, BBB, CCC, DDD and EEE, one at a time.
lesson:
  title: The call limit
  text: |
    The model decides how long the loop goes on, and every turn sends the whole conversation again. Press **Run**: five
    calls take six turns, and the count of tokens sent grows with each. The prices are sample data, and the demo model's
    counts are estimates.

    `tool_call_limit` caps the calls of one run. A call past it does not run, and the model gets an error in place of
    its result. The next request sets `tool_choice` to `"none"`, which tells the model to answer with what it has. If it
    still asks for a call, the run fails.
  exercises:
    - task: Set the limit to 3, and run into it. Then find `tool_choice` in the last **Request**.
      hint: |
        Under **Agent**, fill in **Tool call limit**. Or add `tool_call_limit=3` to the `//loupe:agent` line in Go and
        TypeScript, or to `Agent(…)` in Python.
      checks:
        - { label: Exactly three calls run, count: calls, where: { ran: true }, at_least: 3, at_most: 3 }
        - { label: A call is refused, count: calls, where: { error: limit of 3 tool } }
        - { label: A request forbids further calls, count: requests, where: { tool_choice: none } }
      solution:
        go: { replace: tools=YFinanceTools, with: tools=YFinanceTools tool_call_limit=3 }
        typescript: { replace: tools=YFinanceTools, with: tools=YFinanceTools tool_call_limit=3 }
        python: { replace: "[YFinanceTools()]", with: "[YFinanceTools()], tool_call_limit=3" }
      wrong_answers:
        - { mistake: The limit is 2, agent: { tool_call_limit: 2 } }
        - { mistake: The limit is 4, agent: { tool_call_limit: 4 } }
        - {
            mistake: The limit is not reached,
            after_solution: true,
            prompt: "Get the stock prices of AAA, BBB and CCC.",
          }
        - { mistake: An instruction stands in for the limit, agent: { instructions: [Make at most three calls.] } }
    - task: The limit counts calls, not turns. Keep it, and have two calls refused in turn 1.
      hint: Without "one at a time", the demo model asks for all five at once.
      checks:
        - { label: Three calls of turn 1 run, count: calls, where: { turn: 1, ran: true }, at_least: 3, at_most: 3 }
        - label: The limit of 3 refuses two more
          count: calls
          where: { turn: 1, error: limit of 3 tool }
          at_least: 2
          at_most: 2
      solution:
        prompt: Get the stock prices of AAA, BBB, CCC, DDD and EEE.
        agent: { tool_call_limit: 3 }
      wrong_answers:
        - { mistake: The limit is lowered, after_solution: true, agent: { tool_call_limit: 1 } }
        - mistake: The limit and the number of calls are lowered
          prompt: Get the stock prices of AAA, BBB and CCC.
          agent: { tool_call_limit: 1 }
        - { mistake: The calls are still made one at a time, agent: { tool_call_limit: 3 } }
        - {
            mistake: One call is refused,
            after_solution: true,
            prompt: "Get the stock prices of AAA, BBB, CCC and DDD.",
          }
  quiz:
    - question: The limit is 3, and the model asks for a fourth call. What happens?
      answers:
        - text: The run fails at once
          reason: The model first gets a turn to answer from the three results.
        - text: The call is refused, and the model is told why
          correct: true
          reason: Every call needs a reply, so the refusal goes where the result would.
    - question: Why not just write "make at most three calls" in the instructions?
      answers:
        - text: A model may not obey
          correct: true
          reason: An instruction asks. The limit is code, and holds whatever the model does.
        - text: Instructions cannot mention tools
          reason: They can, and that often helps. But it guarantees nothing.
  sources:
    go: |
      package tools

      // The one tool comes from a built-in toolkit.

      //loupe:agent tools=YFinanceTools
    python: |
      from agno.agent import Agent
      from agno.tools.yfinance import YFinanceTools

      agent = Agent(tools=[YFinanceTools()])
    typescript: |
      // The one tool comes from a built-in toolkit.

      //loupe:agent tools=YFinanceTools
