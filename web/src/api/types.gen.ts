// Generated from the Go types by: go test ./internal/service -run TypeScript -update

export interface ModelInfo {
  id: string;
  url?: string;
  api?: string;
  simulated?: boolean;
  imported?: boolean;
}

export interface Media {
  kind: "image" | "audio" | "video" | "file";
  name?: string;
  mime_type?: string;
  url?: string;
  data?: string;
}

export interface Call {
  id: string;
  name: string;
  arguments: string;
  echo?: string;
}

export interface Message {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  text: string;
  media?: Media[];
  calls?: Call[];
  call_id?: string;
  failed?: boolean;
  echo?: string;
  echo_to?: string;
}

export interface RunStarted {
  type: "RunStarted";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  version: number;
  wire?: number;
  agent?: string;
  model: ModelInfo;
  messages?: Message[];
  prompt: string;
  prompt_echo?: string;
  media?: Media[];
  user_id?: string;
  session_id?: string;
  session_state?: Record<string, unknown>;
  memories?: string[];
  exact?: Record<string, string>;
  member?: boolean;
  previous_run_id?: string;
  history_runs?: number;
}

export interface Decision {
  approve?: boolean;
  note?: string;
  input?: unknown;
  input_json?: string;
  result?: string;
}

export interface Changes {
  set?: Record<string, unknown>;
  removed?: string[];
  memories?: string[];
  exact?: Record<string, string>;
}

export interface RunContinued {
  type: "RunContinued";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  decisions?: Record<string, Decision>;
  changes?: Changes;
}

export interface Settings {
  temperature?: number;
  max_output_tokens?: number;
  tool_choice?: string;
  output_schema?: string;
  extra_body?: Record<string, unknown>;
}

export interface ModelRequestStarted {
  type: "ModelRequestStarted";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  turn: number;
  model?: ModelInfo;
  system?: string;
  tools_json?: string;
  settings?: Settings;
}

export interface RunContent {
  type: "RunContent";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  text: string;
  call_id?: string;
}

export interface ReasoningContent {
  type: "ReasoningContent";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  text: string;
}

export interface ToolCallArguments {
  type: "ToolCallArguments";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  index: number;
  name: string;
  text: string;
}

export interface Usage {
  input: number;
  output: number;
  cached?: number;
  reasoning?: number;
}

export interface ModelRequestCompleted {
  type: "ModelRequestCompleted";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  message: Message;
  finish_reason: string;
  usage: Usage;
  status?: number;
  raw?: string;
}

export interface ToolCallStarted {
  type: "ToolCallStarted";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  call_id: string;
  name: string;
  arguments: unknown;
  arguments_json: string;
}

export interface ToolCallCompleted {
  type: "ToolCallCompleted";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  call_id: string;
  name: string;
  result?: string;
  error?: string;
  cached: boolean;
  shown?: boolean;
  stop?: boolean;
  changes?: Changes;
}

export interface Output {
  type: "Output";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  text: string;
  call_id?: string;
}

export interface Notice {
  type: "Notice";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  message: string;
  call_id?: string;
  wait_ms?: number;
  changed?: Record<string, unknown>;
  correction?: string;
}

export interface Debug {
  type: "Debug";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  text: string;
}

export interface Recorded {
  type: "Recorded";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  step: string;
  request?: string;
  answer?: string;
}

export interface Pending {
  call_id: string;
  name: string;
  arguments: unknown;
  arguments_json: string;
  kind: "confirmation" | "user_input" | "external_execution" | "interrupted" | "stdin" | "step";
  parameters?: unknown;
  fields?: string[];
}

export interface RunPaused {
  type: "RunPaused";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  pending: Pending[];
}

export interface RunCompleted {
  type: "RunCompleted";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  content: string;
  usage: Usage;
}

export interface RunError {
  type: "RunError";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  message: string;
  status?: number;
  raw?: string;
  model_failed?: boolean;
}

export interface RunCancelled {
  type: "RunCancelled";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
}

export interface Source {
  language: string;
  code: string;
}

export interface Model {
  base_url: string;
  id: string;
  api?: string;
  embedding_model?: string;
  stall_timeout_seconds?: number;
}

export interface Task {
  name?: string;
  member: string;
  description: string;
  expected_output?: string;
  context?: string[];
}

export interface Agent {
  name?: string;
  role?: string;
  description?: string;
  instructions?: string | string[];
  markdown?: boolean;
  output_schema?: string | Record<string, unknown>;
  temperature?: number;
  tool_choice?: string;
  max_tokens?: number;
  extra_body?: Record<string, unknown>;
  tools?: (string | ToolRef)[];
  include_tools?: string[];
  exclude_tools?: string[];
  tool_options?: Record<string, Partial<ToolOptions>>;
  tool_hooks?: string[];
  tool_call_limit?: number;
  max_turns?: number;
  tool_timeout_seconds?: number;
  add_history_to_context?: boolean;
  num_history_runs?: number;
  read_chat_history?: boolean;
  dependencies?: Record<string, unknown>;
  metadata?: Record<string, unknown>;
  debug_mode?: boolean;
  knowledge?: string | string[];
  tools_factory?: string;
  knowledge_factory?: string;
  cache_callables?: boolean;
  callable_tools_cache_key?: string;
  callable_knowledge_cache_key?: string;
  members?: Agent[];
  tasks?: Task[];
}

export interface MCPServer {
  name: string;
  url: string;
}

export interface ImportedTool {
  name: string;
  description?: string;
  parameters?: unknown;
  strict?: boolean;
  result?: string;
}

export interface ExerciseCheck {
  label: string;
  count: string;
  where?: Record<string, unknown>;
  at_least?: number;
  at_most?: number;
}

export interface Exercise {
  task: string;
  checks: ExerciseCheck[];
  hint?: string;
  solution?: unknown;
  wrong_answers?: unknown[];
}

export interface QuizAnswer {
  text: string;
  correct?: boolean;
  reason: string;
}

export interface QuizQuestion {
  question: string;
  answers: QuizAnswer[];
}

export interface LessonProgress {
  from?: string;
  start: Project;
  passed?: number[];
  chosen?: Record<string, number>;
}

export interface Lesson {
  title: string;
  text: string;
  sources?: Record<string, string>;
  exercises?: Exercise[];
  quiz?: QuizQuestion[];
  next?: string;
  progress?: LessonProgress;
}

export interface ExpectedCall {
  tool?: string;
  arguments?: unknown;
  arguments_json?: string;
}

export interface Case {
  id?: string;
  messages?: unknown[];
  prompt: string;
  tools?: ImportedTool[];
  tool?: string;
  arguments?: unknown;
  arguments_json?: string;
  calls?: ExpectedCall[];
  alternatives?: ExpectedCall[][];
  other_calls?: boolean;
  forbidden?: string[];
  whole_run?: boolean;
  unanswered?: boolean;
  draft?: boolean;
  shown_to?: string[];
}

export interface Variant {
  name: string;
  source?: Source;
  model?: Model;
  instructions?: string | string[];
  tool_options?: Record<string, Partial<ToolOptions>>;
  tool_order?: string[];
  exclude_tools?: string[];
  skip_excluded_cases?: boolean;
}

export interface Experiment {
  cases?: Case[];
  variants?: Variant[];
  repeats?: number;
  concurrency?: number;
}

export interface Project {
  $schema?: string;
  version: number;
  source?: Source;
  model?: Model;
  agent?: Agent;
  messages?: unknown[];
  prompt?: string;
  user_id?: string;
  session_id?: string;
  session_state?: Record<string, unknown>;
  sample_data?: boolean;
  mcp_servers?: MCPServer[];
  imported_tools?: ImportedTool[];
  lesson?: Lesson;
  experiment?: Experiment;
  recording?: RunEvent[];
}

export interface ToolRef {
  toolkit: string;
  options?: Record<string, unknown>;
}

export interface ToolOptions {
  name: string;
  description: string;
  instructions: string;
  strict: boolean;
  show_result: boolean;
  stop_after_tool_call: boolean;
  requires_confirmation: boolean;
  requires_user_input: boolean;
  external_execution: boolean;
  user_input_fields: string[];
  cache_results: boolean;
  cache_ttl: number;
  cache_dir: string;
  pre_hook: string;
  post_hook: string;
  tool_hooks: string[];
  dynamic_schema: string;
  definition: string;
}

export interface CallResult {
  result?: string;
  error?: string;
  events: RunEvent[];
}

export interface SentRequest {
  url: string;
  body: string;
  headers?: Record<string, string>;
  inexact?: boolean;
}

export interface Edit {
  reply: number;
  call_id: string;
  arguments?: string;
  result?: string;
}

export interface Probe {
  cause: "ok" | "no_call" | "unreachable" | "bad_key" | "redirect" | "wrong_path" | "wrong_api" | "unknown_model" | "no_tools" | "other";
  summary: string;
  fix?: string;
  command?: string;
  url?: string;
  evidence?: string;
}

export interface ManualCall {
  name: string;
  arguments: string;
}

export interface ManualReply {
  text?: string;
  calls?: ManualCall[];
}

export interface Imported {
  tools: ImportedTool[];
  system?: string;
  prompt?: string;
  model_id?: string;
  base_url?: string;
  api?: string;
  key_dropped?: boolean;
  notes?: string[];
  error?: string;
}

export interface Respelling {
  from: string;
  to?: string;
}

export interface Problem {
  severity: "error" | "warning" | "hint";
  message: string;
  line?: number;
  column?: number;
  fix?: Respelling;
  at: number;
  call_id?: string;
}

export interface Conversation {
  title: string;
  project: Project;
  reply?: unknown[];
  notes: string[];
  problems: Problem[];
}

export interface Diagnostic {
  severity: "error" | "warning" | "hint";
  message: string;
  line?: number;
  column?: number;
  fix?: Respelling;
}

export interface Conversations {
  conversations: Conversation[];
  diagnostics: Diagnostic[];
}

export interface AgentsFile {
  agent?: Agent;
  prompt?: string;
  diagnostics: Diagnostic[];
}

export interface GoFile {
  name: string;
  text: string;
}

export interface GoProgram {
  files: GoFile[];
  notes: string[];
}

export interface CatalogOption {
  name: string;
  type: string;
  description: string;
  default?: unknown;
}

export interface CatalogEntry {
  name: string;
  summary: string;
  needs: string;
  note?: string;
  keys?: string[];
  has_sample?: boolean;
  tools: string[];
  options: CatalogOption[];
}

export interface ServiceKey {
  name: string;
  description: string;
}

export interface Catalog {
  toolkits: CatalogEntry[];
  common_options: CatalogOption[];
  keys: ServiceKey[];
}

export interface ToolControls {
  instructions: string;
  strict: boolean;
  show_result: boolean;
  stop_after_tool_call: boolean;
  requires_confirmation: boolean;
  requires_user_input: boolean;
  external_execution: boolean;
  user_input_fields: string[];
  cache_results: boolean;
  cache_ttl: number;
  cache_dir: string;
}

export interface ToolDetail {
  name: string;
  key: string;
  function_json: string;
  parameters?: unknown;
  options: ToolControls;
  hooked: boolean;
  dynamic: boolean;
  hidden?: string[];
  excluded: boolean;
  toolkit?: string;
  member?: string;
  line?: number;
}

export interface OutputDetail {
  schema_json: string;
  wrapped?: boolean;
  member?: string;
}

export interface ScriptModel {
  base_url: string;
  id: string;
  api: string;
}

export interface Script {
  prompt?: string;
  model?: ScriptModel;
}

export interface Description {
  tools: unknown[];
  diagnostics: Diagnostic[];
  details: ToolDetail[];
  outputs?: OutputDetail[];
  types?: string[];
  script?: Script;
}

export interface Span {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "hint";
  message: string;
  fix: string;
  tool?: string;
  member?: string;
  span?: Span;
}

export interface Origin {
  pointer: string;
  spans: Span[];
}

export interface ToolAdvice {
  name: string;
  member?: string;
  tokens: number;
  origins?: Origin[];
}

export interface Advice {
  findings: Finding[];
  tools: ToolAdvice[];
  tokens: number;
}

export interface Citation {
  title: string;
  url: string;
}

export interface Mark {
  effect: "refused" | "ignored";
  pointer: string;
  keyword: string;
  path?: string;
  what: string;
  fix: string;
  source: Citation;
  strict?: boolean;
}

export interface ProviderTool {
  name: string;
  member?: string;
  json: string;
  marks: Mark[];
}

export interface ProviderView {
  title: string;
  in_use: boolean;
  tools: ProviderTool[];
}

export interface Difference {
  text: string;
  pointers?: string[];
}

export interface Compared {
  name: string;
  key: string;
  function_json: string;
  differences: Difference[];
}

export interface Column {
  id: string;
  title: string;
  version: string;
  tools: unknown[];
  details: Compared[];
  tokens: number;
  error?: string;
}

export interface Comparison {
  columns: Column[];
}

export interface Detected {
  language?: string;
  framework?: string;
}

export interface Framing {
  system?: string;
  tools_json?: string;
  settings?: Settings;
}

export interface OfferedTool {
  name: string;
  key: string;
  open?: boolean;
}

export interface Prepared {
  name: string;
  fault?: string;
  warnings?: string[];
  key: string;
  endpoint?: Model;
  model: ModelInfo;
  framing: Framing;
  tools?: OfferedTool[];
  skips?: string[];
}

export interface TrialCall {
  name: string;
  arguments: string;
  turn?: number;
}

export interface TrialFailure {
  message: string;
  status?: number;
}

export interface TrialNotice {
  message: string;
  changed?: Record<string, unknown>;
}

export interface Trial {
  text?: string;
  calls?: TrialCall[];
  tokens?: number[];
  at?: number;
  cut_off?: boolean;
  run_error?: string;
  ms?: number;
  failure?: TrialFailure;
  notices?: TrialNotice[];
  framing?: Framing;
}

export interface KeptTrial {
  variant: string;
  case: string;
  repeat: number;
  trial: Trial;
}

export interface WantedCall {
  tool: string;
  arguments?: string;
}

export interface ReviewedCase {
  key: string;
  prompt: string;
  calls?: WantedCall[];
  choice: string;
  expects: string;
  fault?: string;
  draft?: boolean;
}

export interface Judged {
  repeat: number;
  outcome: string;
  chosen?: string;
  reason?: string;
}

export interface Tally {
  case: number;
  key: string;
  right: number;
  answered: number;
  trials?: Judged[];
}

export interface CaseChange {
  case: number;
  text: string;
}

export interface Comparison {
  verdict: string;
  grounds: string;
  difference: number;
  interval?: number[];
  p: number;
  fixed?: CaseChange[];
  broken?: CaseChange[];
}

export interface Matrix {
  rows?: string[];
  columns?: string[];
  cells: Record<string, Record<string, number[][]>>;
}

export interface Score {
  name: string;
  key: string;
  fault?: string;
  remarks?: string[];
  figures: string[];
  accuracy?: number;
  interval?: number[];
  answered: number;
  failed: number;
  cut_off: number;
  calls_in_text: number;
  tokens?: number;
  ms?: number;
  tallies: Tally[];
  comparison?: Comparison;
  matrix: Matrix;
}

export interface Report {
  cases: ReviewedCase[];
  variants: Score[];
  headings: string[];
  method: string;
  caveat?: string;
  pending: number;
  plan: string;
  oldest?: number;
  newest?: number;
  undated?: number;
  halted?: string;
  markdown: string;
}

export interface ExperimentProgress {
  type: "ExperimentProgress";
  run_id: string;
  parent_run_id?: string;
  parent_call_id?: string;
  time: number;
  done: number;
  total: number;
  slowed: boolean;
  record?: KeptTrial;
  report?: Report;
}

export interface SpreadChoice {
  text: string;
  count: number;
  forms?: SpreadChoice[];
}

export interface Spread {
  asked: number;
  choices: SpreadChoice[];
  caveat?: string;
  halted?: string;
}

export interface DraftedVariant {
  variant: Variant;
  shown: number[];
}

export interface AppliedVariant {
  changes_json: string;
  notes: string[];
}

export type RunEvent =
  | RunStarted
  | RunContinued
  | ModelRequestStarted
  | RunContent
  | ReasoningContent
  | ToolCallArguments
  | ModelRequestCompleted
  | ToolCallStarted
  | ToolCallCompleted
  | Output
  | Notice
  | Debug
  | Recorded
  | RunPaused
  | RunCompleted
  | RunError
  | RunCancelled;
