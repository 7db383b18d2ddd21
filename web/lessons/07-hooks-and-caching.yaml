version: 1
prompt: Get the rate for NOK, then get the rate for NOK again.
lesson:
  title: Hooks and caching
  text: |
    A hook is your own code around a call, which the model never sees. A call passes through `pre_hook`, `tool_hooks`,
    the cache, the tool and `post_hook`, in that order.

    Press **Run**. A hook prints "before" and "after" around each call, and between them the tool says that it is asking
    the bank. It asks twice for the same rate.

    With `cache_results`, a call with the same arguments gets the earlier result, for an hour unless `cache_ttl` says
    otherwise. The cache outlives a reload; **Agent** has a button to clear it.
  exercises:
    - task: Turn on `cache_results`, and run again. See which lines are still printed.
      hint: Add `cache_results` to the `//loupe:tool` line in Go and TypeScript, or `cache_results=True` to `@tool(…)` in Python.
      checks:
        - { label: A result comes from the cache, count: calls, where: { cached: true } }
        - { label: The bank is asked at most once, count: prints, where: { text: asking the bank }, at_most: 1 }
        - { label: The hook still runs, count: prints, where: { text: before } }
      solution:
        go: { replace: tool_hooks=announce, with: tool_hooks=announce cache_results }
        typescript: { replace: tool_hooks=announce, with: tool_hooks=announce cache_results }
        python: { replace: "tool_hooks=[announce]", with: "tool_hooks=[announce], cache_results=True" }
      wrong_answers:
        - { mistake: The prompt asks only once, prompt: Get the rate for NOK. }
        - mistake: The calls differ
          after_solution: true
          prompt: Get the rate for SEK, then get the rate for DKK.
        - { mistake: The cache takes the hook's place, go: { replace: tool_hooks=announce, with: cache_results } }
    - task: The function `guard` is not used yet. Make it the `pre_hook`, and ask `Get the rate for GOLD`.
      hint: Add `pre_hook=guard` beside `tool_hooks`. A pre-hook that fails blocks the call.
      checks:
        - { label: The guard's error goes to the model, count: calls, where: { error: three letters } }
        - { label: The bank is not asked, count: prints, where: { text: asking the bank }, at_most: 0 }
        - { label: The call is blocked before the other hook, count: prints, where: { text: before }, at_most: 0 }
      solution:
        prompt: Get the rate for GOLD
        go: { replace: tool_hooks=announce, with: tool_hooks=announce pre_hook=guard }
        typescript: { replace: tool_hooks=announce, with: tool_hooks=announce pre_hook=guard }
        python: { replace: "tool_hooks=[announce]", with: "tool_hooks=[announce], pre_hook=guard" }
      wrong_answers:
        - { mistake: The guard is not attached, prompt: Get the rate for GOLD }
        - { mistake: The currency is a good one, after_solution: true, prompt: Get the rate for NOK }
        - {
            mistake: The guard comes after the call,
            after_solution: true,
            go: { replace: pre_hook=, with: post_hook= },
          }
        - mistake: The test is in the tool
          prompt: Get the rate for GOLD
          python:
            replace: '    print("asking'
            with: "    if len(currency) != 3:\n        raise ValueError('three letters')\n    print(\"asking"
  quiz:
    - question: A result comes from the cache. Does `announce` run?
      answers:
        - text: "Yes"
          correct: true
          reason: Hooks are outside the cache, so a log or a guard sees every call.
        - text: "No"
          reason: Only the tool itself is skipped.
    - question: Which tool should not be cached?
      answers:
        - text: One that looks up a postcode
          reason: The same question has the same answer, which is what a cache is for.
        - text: One that sends a message
          correct: true
          reason: The second call would report success and send nothing.
  sources:
    go: |
      package tools

      import (
      	"errors"
      	"fmt"

      	"loupe/core/tool"
      )

      // GetRate gives a currency's price in euros.
      //
      //loupe:tool tool_hooks=announce
      func GetRate(currency string) float64 {
      	fmt.Println("asking the bank about", currency)
      	return 0.085 // sample data
      }

      func announce(call *tool.Call, next tool.Next) (any, error) {
      	fmt.Println("before", call.Name)
      	defer fmt.Println("after", call.Name)
      	return next(call.Arguments)
      }

      func guard(call *tool.Call) error {
      	if code, _ := call.Arguments["currency"].(string); len(code) != 3 {
      		return errors.New("a currency has three letters")
      	}
      	return nil
      }
    python: |
      from agno.agent import Agent
      from agno.tools import tool


      def announce(name, func, args):
          print("before", name)
          result = func(**args)
          print("after", name)
          return result


      def guard(fc):
          if len(fc.arguments["currency"]) != 3:
              raise ValueError("a currency has three letters")


      @tool(tool_hooks=[announce])
      def get_rate(currency: str) -> float:
          """Give a currency's price in euros."""
          print("asking the bank about", currency)
          return 0.085  # sample data


      agent = Agent(tools=[get_rate])
    typescript: |
      /** Gives a currency's price in euros. */
      //loupe:tool tool_hooks=announce
      export function get_rate(currency: string) {
        console.log("asking the bank about", currency);
        return 0.085; // sample data
      }

      async function announce(call, next) {
        console.log("before", call.name);
        const result = await next(call.arguments);
        console.log("after", call.name);
        return result;
      }

      function guard(call) {
        if (call.arguments.currency.length !== 3) {
          throw new Error("a currency has three letters");
        }
      }
