// Generated from internal/source/languages by: go test ./internal/service -run TypeScript -update
export const LANGUAGES = [
  {
    "name": "go",
    "title": "Go",
    "extension": ".go",
    "starter": "package tools\n\n// Order is what the shop knows of an order.\ntype Order struct {\n\tID      string `json:\"order_id\"`\n\tStatus  string `json:\"status\"`\n\tArrives string `json:\"arrives\"`\n}\n\n// LookupOrder finds when an order will arrive.\nfunc LookupOrder(\n\torderID string, // Such as ORD-123.\n) Order {\n\t// Sample data. A real tool would ask a shop.\n\treturn Order{orderID, \"shipped\", \"Tuesday\"}\n}\n",
    "tool_is": "a function whose name starts with a capital",
    "executed_if": "(^|[\\n;])[ \\t]*(import[ \\t(]*)?([\\w.]+[ \\t]+)?[\"`]google\\.golang\\.org/adk/|(^|[\\n;])[ \\t]*(import[ \\t(]*)?([\\w.]+[ \\t]+)?[\"`]github\\.com/modelcontextprotocol/go-sdk/",
    "frameworks": [
      {
        "id": "adk",
        "title": "Google's ADK",
        "compared": false
      },
      {
        "id": "mcp",
        "title": "the MCP Go SDK",
        "compared": false
      }
    ],
    "executes": false,
    "starter_is_script": false
  },
  {
    "name": "python",
    "title": "Python",
    "extension": ".py",
    "starter": "from agno.agent import Agent\n\n\ndef lookup_order(order_id: str) -\u003e dict:\n    \"\"\"Find when an order will arrive.\n\n    Args:\n        order_id: Such as ORD-123.\n    \"\"\"\n    # Sample data. A real tool would ask a shop.\n    return {\"order_id\": order_id, \"status\": \"shipped\", \"arrives\": \"Tuesday\"}\n\n\nagent = Agent(tools=[lookup_order])\nagent.print_response(\"When will order ORD-123 arrive?\")\n",
    "tool_is": "a function",
    "executed_if": "",
    "frameworks": [
      {
        "id": "agno",
        "title": "Agno",
        "compared": true
      },
      {
        "id": "praisonai",
        "title": "PraisonAI",
        "compared": false
      },
      {
        "id": "langchain",
        "title": "LangChain",
        "compared": true
      },
      {
        "id": "openai-agents",
        "title": "OpenAI Agents SDK",
        "compared": true
      },
      {
        "id": "pydantic-ai",
        "title": "Pydantic AI",
        "compared": true
      },
      {
        "id": "smolagents",
        "title": "smolagents",
        "compared": true
      },
      {
        "id": "fastmcp",
        "title": "FastMCP",
        "compared": true
      },
      {
        "id": "mcp",
        "title": "MCP SDK",
        "compared": true
      },
      {
        "id": "anthropic",
        "title": "Anthropic",
        "compared": false
      },
      {
        "id": "openai",
        "title": "OpenAI",
        "compared": false
      }
    ],
    "executes": true,
    "starter_is_script": true
  },
  {
    "name": "typescript",
    "title": "TypeScript",
    "extension": ".ts",
    "starter": "/**\n * Find when an order will arrive.\n * @param order_id Such as ORD-123.\n */\nexport function lookup_order(order_id: string) {\n  // Sample data. A real tool would ask a shop.\n  return { order_id, status: \"shipped\", arrives: \"Tuesday\" };\n}\n",
    "tool_is": "an exported function",
    "executed_if": "",
    "frameworks": [
      {
        "id": "ai",
        "title": "AI SDK",
        "compared": true
      },
      {
        "id": "openai-agents",
        "title": "OpenAI Agents SDK",
        "compared": true
      },
      {
        "id": "langchain",
        "title": "LangChain",
        "compared": true
      },
      {
        "id": "mcp",
        "title": "MCP SDK",
        "compared": true
      },
      {
        "id": "anthropic",
        "title": "Anthropic",
        "compared": false
      },
      {
        "id": "openai",
        "title": "OpenAI",
        "compared": false
      }
    ],
    "executes": true,
    "starter_is_script": false
  }
] as const;
