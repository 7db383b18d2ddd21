title: Controls
examples:
  - title: Confirmation
    about: The run pauses until you approve or reject the call.
    shows: '"kind":"confirmation"'
    project:
      version: 1
      prompt: Refund order ORD-123.
      source:
        language: go
        code: |
          package tools

          // RefundOrder pays an order back in full.
          //
          //loupe:tool requires_confirmation
          func RefundOrder(
          	orderID string, // Such as ORD-123.
          ) string {
          	return orderID + " is refunded" // sample data
          }

  - title: User input
    about: The model never sees the address. The run pauses, and you give it.
    shows: '"fields":["address"]'
    project:
      version: 1
      prompt: Send the receipt of order ORD-123.
      source:
        language: go
        code: |
          package tools

          // SendReceipt mails the receipt of an order.
          //
          //loupe:tool requires_user_input user_input_fields=address
          func SendReceipt(
          	orderID string, // Such as ORD-123.
          	address string, // The e-mail address to send it to.
          ) string {
          	return "the receipt of " + orderID + " went to " + address // sample data
          }

  - title: External execution
    about: The call runs somewhere else, and the run waits for you to give its result.
    shows: '"kind":"external_execution"'
    project:
      version: 1
      prompt: Count the stock on shelf B-4.
      source:
        language: go
        code: |
          package tools

          // CountStock has someone count what is on a shelf.
          //
          //loupe:tool external_execution
          func CountStock(
          	shelf string, // Such as B-4.
          ) int {
          	panic("this body never runs")
          }

  - title: Cached results
    about: The second call has the same arguments, so the tool does not run again.
    shows: '"cached":true'
    project:
      version: 1
      prompt: Get the price of item A-7, then get the price of item A-7.
      source:
        language: go
        code: |
          package tools

          import "fmt"

          // GetPrice gives the price of an item in euros.
          //
          //loupe:tool cache_results cache_ttl=60
          func GetPrice(
          	itemID string, // Such as A-7.
          ) float64 {
          	fmt.Println("asking the slow price server")
          	return 19.5 // sample data
          }

  - title: Hooks
    about: One hook logs each call, and another hides part of its result from the model.
    shows: card ****
    project:
      version: 1
      prompt: Find customer C-42.
      source:
        language: go
        code: |
          package tools

          import (
          	"fmt"
          	"regexp"

          	"loupe/core/tool"
          )

          // FindCustomer gives what is on file about a customer.
          //
          //loupe:tool pre_hook=logCall tool_hooks=hideCard
          func FindCustomer(
          	customerID string, // Such as C-42.
          ) string {
          	return customerID + " pays with card 4242424242424242" // sample data
          }

          func logCall(call *tool.Call) {
          	fmt.Println("about to call", call.Name, "with", call.Arguments)
          }

          func hideCard(call *tool.Call, next tool.Next) (any, error) {
          	result, err := next(call.Arguments)
          	return regexp.MustCompile(`\d{16}`).ReplaceAllString(fmt.Sprint(result), "****"), err
          }

  - title: A limit on calls
    about: The model asks for three calls. The third is refused, and it must answer.
    shows: the limit of 2 tool calls is reached
    fails: true
    project:
      version: 1
      prompt: Get the weather in Oslo, Lima and Cairo.
      agent: { tool_call_limit: 2 }
      source:
        language: go
        code: &weather |
          package tools

          // GetWeather reports today's weather in a city.
          func GetWeather(
          	city string, // The city's name, such as Lima.
          ) string {
          	return "12 degrees and cloudy in " + city // sample data
          }

  - title: Stop after the call
    about: The tool's result is the answer, which saves the second request.
    shows: '"content":"12 degrees and cloudy in Oslo"'
    project:
      version: 1
      prompt: Get the weather in Oslo.
      agent: { tool_options: { get_weather: { stop_after_tool_call: true, show_result: true } } }
      source: { language: go, code: *weather }

  - title: Session state
    about: A tool reads the user and keeps a basket. The model sees neither in the schema.
    shows: '"basket":["tea","milk"]'
    project:
      version: 1
      prompt: Add "milk" to the basket.
      user_id: u1
      session_state: { basket: [tea] }
      source:
        language: python
        code: |
          from agno.run import RunContext


          def add_to_basket(run_context: RunContext, item: str) -> str:
              """Add an item to the user's basket.

              Args:
                  item: What to add, such as bread.
              """
              basket = run_context.session_state["basket"]
              basket.append(item)
              return f"{run_context.user_id} now has {', '.join(basket)}"

  - title: Tools chosen for each user
    about: A factory offers refund_order to a manager only. Change the user under Session.
    shows: ORD-123 is refunded
    project:
      version: 1
      prompt: Refund order ORD-123.
      user_id: manager
      source:
        language: go
        code: |
          package tools

          import "loupe/core/tool"

          //loupe:agent tools_factory=toolsFor

          func toolsFor(run *tool.RunContext) []string {
          	if run.UserID == "manager" {
          		return []string{"find_order", "refund_order"}
          	}
          	return []string{"find_order"}
          }

          // FindOrder says what an order cost.
          func FindOrder(
          	orderID string, // Such as ORD-123.
          ) string {
          	return orderID + " cost 30 euros" // sample data
          }

          // RefundOrder pays an order back in full.
          func RefundOrder(
          	orderID string, // Such as ORD-123.
          ) string {
          	return orderID + " is refunded"
          }

  - title: A toolkit, with tools left out
    about: Of the built-in calculator, only two tools are offered.
    shows: "391"
    project:
      version: 1
      prompt: Multiply 17 by 23.
      agent:
        tools: [{ toolkit: CalculatorTools, options: { include_tools: [add, multiply] } }]

  - title: Web search on sample data
    about: A built-in toolkit that here answers from invented pages, with no network.
    shows: Sample data
    project:
      version: 1
      prompt: Search the web for solar power.
      sample_data: true
      agent: { tools: [DuckDuckGoTools] }

  - title: A team
    about: The leader hands the task to a member, whose own loop nests in the trace.
    shows: '"agent":"Forecaster"'
    project:
      version: 1
      prompt: Ask the forecaster about the weather in Oslo.
      agent:
        members:
          - { name: Forecaster, role: Knows the weather, tools: [get_weather] }
      source: { language: go, code: *weather }

  - title: Structured output
    about: The answer must fit a type's schema. One that does not is sent back to the model.
    shows: '\"arrives\"'
    project:
      version: 1
      prompt: When will order ORD-123 arrive?
      agent: { output_schema: Delivery }
      source:
        language: go
        code: |
          package tools

          // Delivery is the form of the final answer.
          type Delivery struct {
          	OrderID string `json:"order_id"`
          	Arrives string `json:"arrives"` // A day of the week.
          }

          // LookupOrder finds when an order will arrive.
          func LookupOrder(
          	orderID string, // Such as ORD-123.
          ) string {
          	return orderID + " arrives on Tuesday" // sample data
          }
