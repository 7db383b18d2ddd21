// An adapter imports only the types of its framework. The real package is loaded when a source asks for it.
import { ai } from "./ai";
import { langchain } from "./langchain";
import { mcp } from "./mcp";
import { openaiAgents } from "./openai-agents";

export const ADAPTERS = [ai, openaiAgents, langchain, mcp];
