// The source's exported functions as tools, and its types as the schema of an answer.
import type { ZodType } from "zod";
import type { Arguments, DeclaredTool } from "../protocol";
import { type PlainFunction, readFunction, schemaBehind } from "../reader/functions";
import { isFunction } from "../reader/source";
import { Failed, summary } from "./errors";
import { script } from "./execution";

export interface Plain extends PlainFunction {
  written(...given: unknown[]): unknown;
}

/** In the order of the source. */
export function exportedFunctions(): Plain[] {
  const { source, reader, module } = script;
  for (const statement of source.program.body) {
    const made = statement.type === "ExportDefaultDeclaration" ? statement.declaration : undefined;
    if (isFunction(made) && !("id" in made && made.id))
      script.report("warning", "This function has no name, so it is no tool.", source.line(statement));
  }
  return Array.from(source.bindings).flatMap(([local, binding]) => {
    const written = script.lookup(local);
    if (typeof written !== "function") return [];
    const isWhole = (module.exports as unknown) === written;
    const name =
      source.exported.get(local) ??
      (isWhole ? local : Object.keys(module.exports).find((key) => module.exports[key] === written));
    if (!name || binding.value?.type === "ClassExpression") return [];
    if (isFunction(binding.value)) {
      const options = script.directives.claim("tool", reader.docs.above(binding.statement));
      return { ...readFunction(reader, name, binding, binding.value), options, written: written as Plain["written"] };
    }
    script.report(
      "warning",
      `The parameters of ${name} are not written here, so it is no tool.`,
      source.line(binding.id),
    );
    return [];
  });
}

export function declarePlain({ written, arrange, schema, description, ...declared }: Plain): DeclaredTool {
  const { name, line } = declared.signature;
  const key = script.register(name, async (given, _id, context) => {
    const checked = schema === undefined ? given : await validate(schema, given);
    return written(...arrange(checked as Arguments, declared.hidden?.length ? await context() : undefined));
  });
  const definition = schema === undefined ? undefined : { name, description, parameters: jsonSchemaOf(schema, line) };
  return { ...declared, function: key, definition };
}

/** The types that a project may name as its output schema. Those that it does name are declared. */
export function outputTypes(): Record<string, DeclaredTool | null> {
  const { source, reader, request } = script;
  const schemas = new Map(script.topLevel().filter(([, value]) => isSchema(value)));
  const declare = (name: string): DeclaredTool => {
    const node = source.types.get(name)?.[0]?.node;
    const schema = schemaBehind(reader, node) ?? (node ? undefined : schemas.get(name));
    const line = source.line(node ?? source.bindings.get(name)?.id ?? {});
    if (schema === undefined) {
      const params = [{ name: "answer", type: reader.reference(name) ?? { kind: "unsupported" as const, name }, line }];
      return { signature: { name, line, params, types: reader.shapes.named } };
    }
    const check = script.register(name, async ({ answer }) => void (await validate(schema, answer)));
    return { function: check, signature: { name, line }, definition: { name, parameters: jsonSchemaOf(schema, line) } };
  };
  const names = [...source.types.keys(), ...schemas.keys()];
  return Object.fromEntries(names.map((name) => [name, request.output_types?.includes(name) ? declare(name) : null]));
}

/** Zod and its peers share this interface, Standard Schema. */
export const isSchema = (value: unknown): value is ZodType => value instanceof Object && "~standard" in value;

function jsonSchemaOf(schema: unknown, line: number): unknown {
  try {
    if (!isSchema(schema) || !schema["~standard"].jsonSchema) throw new Failed("it needs zod 4.2 or later");
    const { $schema: _, ...rest } = schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
    return rest;
  } catch (error) {
    script.report("error", `This schema cannot be written as JSON Schema: ${summary(error)}`, line);
    return { type: "object" };
  }
}

export async function validate(schema: unknown, value: unknown): Promise<unknown> {
  const result = await (schema as ZodType)["~standard"].validate(value);
  if (!result.issues) return result.value;
  const problems = result.issues.map(({ path = [], message }) => {
    const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
    return keys.length > 0 ? `${keys.join(".")}: ${message}` : message;
  });
  throw new Failed(problems.join("; "));
}
