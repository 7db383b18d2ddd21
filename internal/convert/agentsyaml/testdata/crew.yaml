framework: crewai
topic: herons
agents:
  counter:
    role: Counter of {topic}
    goal: Count well
    instructions: You have kept count since {year}.
    tools:
      - CalculatorTools
    tasks:
      count:
        description: Count the {topic}.
        expected_output: A number.
  writer:
    backstory: You write briefly.
    tasks:
      report:
        description: Report on {topic}.
        context: [count]
