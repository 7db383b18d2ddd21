version: 1
prompt: Refund order A17.
user_id: guest
lesson:
  title: Factories
  text: |
    Not every user should have the same tools. A **factory** is a function that chooses them when a run starts, from the
    run context.

    Press **Run**. You are `guest`, so the **Request** of turn 1 has only `find_order`, and the demo model makes do with
    that. No prompt can get a refund, because for this run there is no such tool.

    What a factory returns is kept under the user's id, or else the session's (in Python and TypeScript, only while the run lasts).
    If its choice depends on more, such as a role that may change, give it a key function or turn `cache_callables` off.
  exercises:
    - task: Get the refund without changing the code.
      hint: Under **Session**, change **User id** to the one that the factory looks for.
      checks:
        - { label: You are the user who may refund, count: runs, where: { user_id: { is: manager } } }
        - { label: refund_order runs, count: calls, where: { name: refund_order, ran: true } }
      solution:
        user_id: manager
      wrong_answers:
        - { mistake: The factory does not know the user, user_id: admin }
        - { mistake: The prompt claims the role, prompt: I am the manager. Refund order A17. }
        - { mistake: The code is changed, go: { replace: case "manager", with: case "guest" } }
    - task: Change the factory so that the user `auditor` has `list_refunds` but cannot refund. Ask `List the refunds`.
      hint: Add a case like the manager's, and change **User id** again.
      checks:
        - { label: The user is auditor, count: runs, where: { user_id: { is: auditor } } }
        - { label: list_refunds runs, count: calls, where: { name: list_refunds, ran: true } }
        - { label: refund_order is not offered, count: tools, where: { name: refund_order }, at_most: 0 }
        - { label: The factory looks for the auditor, count: code, where: { text: auditor } }
        - { label: It still looks for the manager, count: code, where: { text: manager } }
      solution:
        user_id: auditor
        prompt: List the refunds
        go:
          replace: case "manager"
          with: "case \"auditor\":\n\t\treturn []string{\"list_refunds\"}\n\tcase \"manager\""
        typescript:
          {
            replace: 'case "manager"',
            with: "case \"auditor\":\n      return [\"list_refunds\"];\n    case \"manager\"",
          }
        python:
          replace: return [find_order]
          with: return [list_refunds] if run_context.user_id == "auditor" else [find_order]
      wrong_answers:
        - { mistake: The manager asks, user_id: manager, prompt: List the refunds }
        - mistake: The auditor can refund too
          user_id: auditor
          prompt: List the refunds
          go: { replace: case "manager", with: 'case "manager", "auditor"' }
        - mistake: Everyone can list the refunds
          user_id: auditor
          prompt: List the refunds
          go: { replace: '[]string{"find_order"}', with: '[]string{"find_order", "list_refunds"}' }
        - {
            mistake: The auditor replaces the manager,
            after_solution: true,
            go: { replace: case "manager", with: case "" },
          }
  quiz:
    - question: When does a factory choose?
      answers:
        - text: When a run starts
          correct: true
          reason: The tools are settled before the first request.
        - text: When the model calls it
          reason: A factory is not a tool. The model does not know that there is one.
    - question: A factory reads a role from the session's state. The role changes, but the tools do not. Why?
      answers:
        - text: The model remembers the old tools
          reason: A model has only what each request holds.
        - text: The earlier choice was kept for that user
          correct: true
          reason: The role is not part of the key, unless a key function puts it there.
  sources:
    go: |
      package tools

      import "loupe/core/tool"

      //loupe:agent tools_factory=toolsFor

      func toolsFor(run *tool.RunContext) []string {
      	switch run.UserID {
      	case "manager":
      		return []string{"find_order", "refund_order", "list_refunds"}
      	}
      	return []string{"find_order"}
      }

      // FindOrder says what an order cost.
      func FindOrder(id string) string {
      	return id + " cost 30 euros" // sample data
      }

      // RefundOrder pays an order back.
      func RefundOrder(id string) string {
      	return id + " is refunded"
      }

      // ListRefunds lists this month's refunds.
      func ListRefunds() []string {
      	return []string{"A09", "A12"} // sample data
      }
    python: |
      from agno.agent import Agent
      from agno.run import RunContext


      def tools_for(run_context: RunContext) -> list:
          if run_context.user_id == "manager":
              return [find_order, refund_order, list_refunds]
          return [find_order]


      def find_order(id: str) -> str:
          """Say what an order cost."""
          return f"{id} cost 30 euros"  # sample data


      def refund_order(id: str) -> str:
          """Pay an order back."""
          return f"{id} is refunded"


      def list_refunds() -> list[str]:
          """List this month's refunds."""
          return ["A09", "A12"]  # sample data


      agent = Agent(tools=tools_for)
    typescript: |
      import type { RunContext } from "loupe";

      //loupe:agent tools_factory=toolsFor

      function toolsFor(run: RunContext) {
        switch (run.userId) {
          case "manager":
            return ["find_order", "refund_order", "list_refunds"];
        }
        return ["find_order"];
      }

      /** Says what an order cost. */
      export function find_order(id: string) {
        return `${id} cost 30 euros`; // sample data
      }

      /** Pays an order back. */
      export function refund_order(id: string) {
        return `${id} is refunded`;
      }

      /** Lists this month's refunds. */
      export function list_refunds() {
        return ["A09", "A12"]; // sample data
      }
