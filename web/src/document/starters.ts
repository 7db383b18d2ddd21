import type { Project } from "loupe";

export const STARTER_PROMPT = "When will order ORD-123 arrive?";

export const STARTERS: Record<string, string> = {
  go: `package tools

// Order is what the shop knows of an order.
type Order struct {
	ID      string \`json:"order_id"\`
	Status  string \`json:"status"\`
	Arrives string \`json:"arrives"\`
}

// LookupOrder finds when an order will arrive.
func LookupOrder(
	orderID string, // Such as ORD-123.
) Order {
	// Sample data. A real tool would ask a shop.
	return Order{orderID, "shipped", "Tuesday"}
}
`,
  python: `from agno.agent import Agent


def lookup_order(order_id: str) -> dict:
    """Find when an order will arrive.

    Args:
        order_id: Such as ORD-123.
    """
    # Sample data. A real tool would ask a shop.
    return {"order_id": order_id, "status": "shipped", "arrives": "Tuesday"}


agent = Agent(tools=[lookup_order])
agent.print_response("${STARTER_PROMPT}")
`,
};

export function starterProject(): Project {
  return { version: 1, source: { language: "go", code: STARTERS.go ?? "" }, prompt: STARTER_PROMPT };
}
