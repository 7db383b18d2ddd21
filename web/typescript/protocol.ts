// The parts of internal/runner/protocol and core/schema that this runner uses. Their contracts are written there.

export type Arguments = Record<string, unknown>;

export interface Type {
  kind:
    | "string"
    | "integer"
    | "number"
    | "boolean"
    | "null"
    | "array"
    | "object"
    | "any"
    | "union"
    | "named"
    | "unsupported";
  name?: string;
  description?: string;
  enum?: unknown[];
  elem?: Type;
  key?: Type;
  parts?: Type[];
  fields?: Field[];
  limits?: Limits;
  /** Only for the runner: the type includes undefined. */
  mayLack?: boolean;
}

export interface Limits {
  minimum?: number;
  maximum?: number;
  min_length?: number;
  max_length?: number;
  pattern?: string;
  format?: string;
}

export interface Field {
  name: string;
  description?: string;
  type: Type;
  optional?: boolean;
  default?: unknown;
  line: number;
}

export interface Signature {
  name: string;
  line: number;
  doc?: string;
  params?: Field[];
  rest?: Type;
  types?: Record<string, Type>;
}

/** A schema.Function. */
export interface Definition {
  name: string;
  description?: string;
  parameters: unknown;
  strict?: boolean;
}

export interface Range {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Site {
  line: number;
  name: string;
  ranges: Range[];
}

export interface DeclaredTool {
  function?: string;
  signature: Signature;
  definition?: Definition;
  name_at?: Range;
  doc_at?: Range;
  hidden?: string[];
  options?: Record<string, unknown>;
}

export interface Diagnostic {
  severity: "error" | "warning" | "hint";
  message: string;
  line: number;
  column?: number;
}

export interface Declaration {
  tools?: DeclaredTool[];
  agent?: Record<string, unknown>;
  sites?: Site[];
  types?: Record<string, DeclaredTool | null>;
  diagnostics?: Diagnostic[];
}

export interface RunCall {
  declaration: Declaration;
  main?: boolean;
  framework?: string;
  version?: string;
  request?: { route: string; body: string; line: number };
}

export interface Answer {
  content_type: string;
  body: string;
  settled: Record<string, { text: string; failed: boolean }>;
}

export interface Execution {
  code: string;
  stop: boolean;
  prompt: string;
  through: string;
  output_types?: string[] | null;
}

export interface Invocation {
  task: number;
  role: "top_level" | "tool" | "pre_hook" | "post_hook" | "tool_hook" | "factory" | "cache_key" | "dynamic_schema";
  function?: string;
  call_id?: string;
  name?: string;
  arguments?: Arguments;
  before?: Outcome;
  base?: Definition;
  execution?: Execution;
}

export interface Value {
  text: string;
  is_json?: boolean;
}

export interface Failure {
  message: string;
  kind?: "retry" | "stop";
}

export interface Session {
  state: Arguments;
  memories: string[] | null;
}

export interface Outcome {
  value?: Value;
  failure?: Failure;
  arguments?: Arguments;
  session?: Session;
  declared?: RunCall;
}
