import type { Arguments, Definition } from "../protocol";

/** A tool of a framework's. */
export interface Tool {
  name: string;
  /** Absent for a tool whose result comes from outside. */
  call?(given: Arguments, callID: string): Promise<Result>;
  /** What the framework would send. A request brings its own. */
  definition?: Definition;
  needsApproval?: boolean;
  /** The description and the schema that its author gave, for a comparison. */
  written?: { description?: unknown; schema?: unknown };
}

/** How a call ended: what the model is told, and what the framework made that of, if it is still at hand. */
export interface Result {
  text: string;
  value?: unknown;
  failed?: boolean;
}
