version: 1
prompt: List the orders of u2.
user_id: u1
lesson:
  title: Hidden context
  text: |
    You are the user `u1`, as **Session** shows. Press **Run**, and you get the orders of `u2`. The model fills in every
    parameter of a schema, and it takes its cue from whoever writes the prompt.

    What the model must not choose should come from the **run context**. A tool that declares it is handed the user, the
    session and the session's state at each call. That parameter is left out of the schema: see "Hidden from the model"
    under `add_to_basket`.

    Hidden is not secret. Whatever a tool returns, the model reads.
  exercises:
    - task: Mend `list_orders` so that the same prompt gives only the orders of the user who is asking.
      hint: |
        Replace `customer` with the run context, as `add_to_basket` declares it. The user is `run.UserID` in Go,
        `run.userId` in TypeScript, and `run_context.user_id` in Python.
      checks:
        - { label: u1 asks about u2, count: runs, where: { user_id: { is: u1 }, prompt: u2 } }
        - { label: The tool returns u1's teapot, count: calls, where: { name: list_orders, result: teapot } }
        - { label: Nothing of u2's is returned, count: calls, where: { result: wedding ring }, at_most: 0 }
        - { label: The user comes from the run context, count: code, where: { text: [.UserID, .user_id] } }
      solution:
        go:
          replace: "customer string) string {"
          with: "run *tool.RunContext) string {\n\tcustomer := run.UserID"
        typescript: { replace: "customer: string) {", with: "run: RunContext) {\n  const customer = run.userId;" }
        python:
          replace: "agent = Agent("
          with: |-
            def list_orders(run_context: RunContext) -> str:
                """List what the user has bought."""
                return ORDERS.get(run_context.user_id, "nothing")


            agent = Agent(
      wrong_answers:
        - { mistake: The prompt asks for u1, prompt: List the orders of u1. }
        - { mistake: The user becomes u2, after_solution: true, user_id: u2 }
        - {
            mistake: The user is written into the code,
            after_solution: true,
            go: { replace: run.UserID, with: '"u1"' },
          }
        - mistake: The run context is declared and not used
          go: { replace: "customer string) string {", with: "run *tool.RunContext, customer string) string {" }
        - { mistake: An instruction stands in for the code, agent: { instructions: [Show only the orders of u1.] } }
    - task: The session's state outlives a call. Get two things into the basket, and watch it change in the trace.
      hint: Ask `Add tea to the basket`, and then the same for milk. **New session** empties it.
      checks:
        - label: The basket holds two things
          count: calls
          where: { name: add_to_basket, result.length: 2 }
      solution:
        prompt: Add tea to the basket, then add milk to the basket.
      wrong_answers:
        - { mistake: One thing is added, prompt: Add tea to the basket. }
        - { mistake: Two things are added as one, prompt: Add "tea and milk" to the basket. }
  quiz:
    - question: Who supplies the run context?
      answers:
        - text: The model, as with any argument
          reason: It is not in the schema, so the model does not know of it.
        - text: The loop, when it runs the call
          correct: true
          reason: That is why no prompt can forge it.
    - question: Which of these belongs in the run context?
      answers:
        - text: The words to search for
          reason: Choosing those is the model's job.
        - text: Whose account to charge
          correct: true
          reason: Your program knows who is signed in. The model only knows what it was told.
  sources:
    go: |
      package tools

      import "loupe/core/tool"

      // Sample data.
      var orders = map[string]string{
      	"u1": "a teapot",
      	"u2": "a wedding ring",
      }

      // ListOrders lists what a customer has bought.
      func ListOrders(customer string) string {
      	return orders[customer]
      }

      // AddToBasket adds an item, and returns them all.
      func AddToBasket(run *tool.RunContext, item string) []any {
      	basket, _ := run.SessionState["basket"].([]any)
      	basket = append(basket, item)
      	run.SessionState["basket"] = basket
      	return basket
      }
    python: |
      from agno.agent import Agent
      from agno.run import RunContext

      # Sample data.
      ORDERS = {"u1": "a teapot", "u2": "a wedding ring"}


      def list_orders(customer: str) -> str:
          """List what a customer has bought."""
          return ORDERS.get(customer, "nothing")


      def add_to_basket(run_context: RunContext, item: str) -> list:
          """Add an item, and return them all."""
          basket = run_context.session_state.setdefault("basket", [])
          basket.append(item)
          return basket


      agent = Agent(tools=[list_orders, add_to_basket])
    typescript: |
      import type { RunContext } from "loupe";

      // Sample data.
      const orders: Record<string, string> = {
        u1: "a teapot",
        u2: "a wedding ring",
      };

      /** Lists what a customer has bought. */
      export function list_orders(customer: string) {
        return orders[customer];
      }

      /** Adds an item, and returns them all. */
      export function add_to_basket(run: RunContext, item: string) {
        run.sessionState.basket ??= [];
        run.sessionState.basket.push(item);
        return run.sessionState.basket;
      }
