version: 1
prompt: What is happening with order A17?
lesson:
  title: Fewer tools
  text: |
    Press **Run**. The customer asked where their order is, and the agent told them what it cost.

    Three tools have "order" in their name, and the right one, `locate`, says almost nothing of itself. The demo model
    only counts shared words, so it is easy to mislead. A real model reads better and may well get this one right, but
    it too has just the names and descriptions, and each similar tool is another way to go wrong. Each is also sent, and
    paid for, with every request.

    There are two cures: offer only what the task needs, and say plainly what each tool is for. Untick a tool under
    **Schema** to put it in `exclude_tools`. Its opposite, `include_tools`, lists the only ones to offer.
  exercises:
    - task: Leave the prompt and the code alone. Offer at most two tools, so that the customer gets an answer.
      hint: Untick the three whose names have "order".
      checks:
        - &same-question
          label: The question is the same
          count: runs
          where: { prompt: { is: "What is happening with order A17?" } }
        - { label: At most two tools are offered, count: tools, at_most: 2 }
        - { label: locate finds the parcel, count: calls, where: { name: locate, result: depot } }
        - &nothing-else
          label: The order is not cancelled, repeated or billed
          count: calls
          where: { name: [cancel_order, repeat_order, order_invoice] }
          at_most: 0
      solution:
        agent: { exclude_tools: [cancel_order, repeat_order, order_invoice] }
      wrong_answers:
        - { mistake: Too few are taken away, agent: { exclude_tools: [cancel_order, order_invoice] } }
        - { mistake: The wrong tools stay, agent: { include_tools: [order_invoice, opening_hours] } }
        - mistake: The run also cancels the order
          prompt: What is happening with order A17? Cancel order A17, then locate A17.
          agent: { include_tools: [cancel_order, locate] }
        - { mistake: The prompt names the tool, after_solution: true, prompt: Locate what is happening with order A17 }
    - task: Offer all five again. Give `locate` a name and a description that win the same question.
      hint: Call it `order_status` (in Go, `OrderStatus`), and say that it tells what is happening with an order.
      checks:
        - *same-question
        - label: The other four tools are offered
          count: tools
          where: { name: [cancel_order, repeat_order, order_invoice, opening_hours] }
          at_least: 4
        - label: locate has a new description
          count: tools
          where: { description: [{ is: Looks up an order. }, { is: Look up an order. }] }
          at_most: 0
        - label: It finds the parcel under a new name
          count: calls
          where: { name: { not: { is: locate } }, result: depot }
        - *nothing-else
      solution:
        agent:
          tool_options:
            locate: { name: order_status, description: Tells what is happening with an order. }
      wrong_answers:
        - { mistake: The others are still left out, after_solution: true, agent: { exclude_tools: [order_invoice] } }
        - { mistake: Only the name is new, agent: { tool_options: { locate: { name: order_happening } } } }
        - mistake: Only the description is new
          agent: { tool_options: { locate: { description: Tells what is happening with an order. } } }
        - mistake: The run also cancels the order
          after_solution: true
          prompt: What is happening with order A17? Then cancel order A17.
        - mistake: Another tool is made to give the answer
          go: { replace: " cost 30 euros", with: " has left the depot" }
  quiz:
    - question: An agent with many tools keeps picking the wrong one. What do you try first?
      answers:
        - text: Add a tool that explains the others
          reason: That is one more to choose from.
        - text: Take away those that the task does not need
          correct: true
          reason: A tool that is not offered cannot run, and costs no tokens.
        - text: Allow more calls
          reason: More calls do not make a choice better, and a wrong one may do harm.
    - question: A tool is in both `include_tools` and `exclude_tools`. Is it offered?
      answers:
        - text: "Yes"
          reason: Exclusion is applied last.
        - text: "No"
          correct: true
          reason: Exclusion wins, so a ban cannot be undone by accident.
  sources:
    go: |
      package tools

      // All five return sample data.

      // CancelOrder stops an order.
      func CancelOrder(id string) string {
      	return id + " is cancelled"
      }

      // RepeatOrder buys the same again.
      func RepeatOrder(id string) string {
      	return id + " is ordered again"
      }

      // OrderInvoice gives the amount paid.
      func OrderInvoice(id string) string {
      	return id + " cost 30 euros"
      }

      // Locate looks up an order.
      func Locate(id string) string {
      	return id + " has left the depot"
      }

      // OpeningHours says when the shop is open.
      func OpeningHours() string {
      	return "9 to 17"
      }
    python: |
      # With no Agent, every function is a tool.
      # All five return sample data.


      def cancel_order(id: str) -> str:
          """Stop an order."""
          return f"{id} is cancelled"


      def repeat_order(id: str) -> str:
          """Buy the same again."""
          return f"{id} is ordered again"


      def order_invoice(id: str) -> str:
          """Give the amount paid."""
          return f"{id} cost 30 euros"


      def locate(id: str) -> str:
          """Look up an order."""
          return f"{id} has left the depot"


      def opening_hours() -> str:
          """Say when the shop is open."""
          return "9 to 17"
    typescript: |
      // All five return sample data.

      /** Stops an order. */
      export function cancel_order(id: string) {
        return `${id} is cancelled`;
      }

      /** Buys the same again. */
      export function repeat_order(id: string) {
        return `${id} is ordered again`;
      }

      /** Gives the amount paid. */
      export function order_invoice(id: string) {
        return `${id} cost 30 euros`;
      }

      /** Looks up an order. */
      export function locate(id: string) {
        return `${id} has left the depot`;
      }

      /** Says when the shop is open. */
      export function opening_hours() {
        return "9 to 17";
      }
