version: 1
model: { base_url: "", id: granite-4.0-350m, api: local }
prompt: When will order A17 arrive?
agent: { add_history_to_context: false }
lesson:
  title: How likely each tool was
  text: |
    This lesson uses a real model that runs in the page. If it is not here yet, agree to the download above.

    A model does not look a tool up. It gives every possible next token a probability, and one is taken. Press **Run**,
    and wait for **How likely each tool was** beside the call. Only `lookup` knows when an order will arrive, but neither
    description says so, and the model is torn.

    Now edit a description, and do not run. A second column shows what the same request would give with your wording.
    A hosted model hides these figures, so with one of those you would count many runs, as **Experiments** does.
  exercises:
    - task: Change only the description of `lookup`, until it is above 90 %. Then run.
      hint: Say what it tells, in the words that a customer would use.
      checks:
        - { label: The question is the same, count: runs, where: { prompt: When will order A17 arrive } }
        - { label: Both tools are offered, count: tools, at_least: 2 }
        - { label: The day is found in turn 1, count: calls, where: { result: Tuesday, turn: 1 } }
      solution:
        go: { replace: looks up an order, with: says when an order will arrive }
        python: { replace: Looks up an order, with: Says when an order will arrive }
        typescript: { replace: Looks up an order, with: Says when an order will arrive }
    - task: Ask "Thank you, goodbye!", which needs no tool, and see how likely "no tool" was. A model can be sure and wrong.
      checks:
        - { label: The customer says goodbye, count: runs, where: { prompt: goodbye } }
      solution:
        prompt: Thank you, goodbye!
  quiz:
    - question: The right tool is at 55 %, and every run at temperature 0 calls it. Is the description good enough?
      answers:
        - text: "Yes"
          reason: Temperature 0 always takes the likeliest token, which hides how close it was.
        - text: "No"
          correct: true
          reason: Another wording of the question, or a higher temperature, can easily tip it.
    - question: A tool is at 99 %. What does that tell you?
      answers:
        - text: It is the right tool
          reason: The figure is the model's, and the model may be mistaken.
        - text: The model would nearly always choose it here
          correct: true
          reason: Whether that is right is for your test cases to say.
  sources:
    go: |
      package tools

      // Both return sample data.

      // GetOrder gets an order.
      func GetOrder(id string) string {
      	return id + " cost 30 euros"
      }

      // Lookup looks up an order.
      func Lookup(id string) string {
      	return id + " arrives on Tuesday"
      }
    python: |
      # Both return sample data.


      def get_order(id: str) -> str:
          """Gets an order."""
          return f"{id} cost 30 euros"


      def lookup(id: str) -> str:
          """Looks up an order."""
          return f"{id} arrives on Tuesday"
    typescript: |
      // Both return sample data.

      /** Gets an order. */
      export function get_order(id: string) {
        return `${id} cost 30 euros`;
      }

      /** Looks up an order. */
      export function lookup(id: string) {
        return `${id} arrives on Tuesday`;
      }
