// Declares the source's tools as one framework would, for the engine to compare.
import type * as zod from "zod";
import type { DeclaredTool, Field, RunCall, Type } from "../protocol";
import { DATE } from "../reader/shapes";
import { summary } from "./errors";
import { script } from "./execution";
import { declare, frameworks } from "./frameworks";
import { host, load } from "./host";
import { declarePlain, exportedFunctions, isSchema, type Plain } from "./plain";
import type { Tool } from "./tools";

/** Takes a framework's tools that have a zod schema or, with none, the plain functions. */
export async function compare(found: Tool[], through: string): Promise<RunCall> {
  const framework = frameworks.find(({ id }) => id === through);
  const fromZod = found.flatMap(({ name, written }): Pick<Plain, "signature" | "description" | "schema">[] =>
    isSchema(written?.schema)
      ? [{ ...script.places.of(name), description: String(written.description ?? ""), schema: written.schema }]
      : [],
  );
  const tools: DeclaredTool[] = [];
  for (const tool of fromZod.length > 0 ? fromZod : exportedFunctions()) {
    const { name, line, params = [], rest } = tool.signature;
    try {
      let declared: DeclaredTool;
      if (framework) {
        const schema =
          tool.schema ?? new Rewriter(await load("zod")).type({ kind: "object", fields: params, elem: rest });
        const definition = await framework.adopt({
          name,
          description: tool.description,
          schema: schema as zod.ZodObject,
        });
        declared = declare({ name, definition });
      } else declared = declarePlain(tool as Plain);
      tools.push({ ...declared, function: name });
    } catch (error) {
      script.report("error", `${name}: ${summary(error)}`, line);
    }
  }
  return {
    declaration: { tools },
    version: framework && tools.length > 0 ? await host.versionOf(framework.package) : "",
  };
}

/** These frameworks take no plain function, so its types are written in zod, as an author would. */
class Rewriter {
  readonly #named = new Map<string, zod.ZodType>();

  constructor(private readonly z: typeof zod) {}

  type(type: Type): zod.ZodType {
    const schema = this.#shape(type);
    return type.description ? schema.describe(type.description) : schema;
  }

  #shape({ kind, name = "", enum: values, elem, parts, fields, limits = {} }: Type): zod.ZodType {
    const { z } = this;
    const checks = [
      limits.minimum === undefined ? [] : z.gte(limits.minimum),
      limits.maximum === undefined ? [] : z.lte(limits.maximum),
      limits.min_length === undefined ? [] : z.minLength(limits.min_length),
      limits.max_length === undefined ? [] : z.maxLength(limits.max_length),
      limits.pattern === undefined ? [] : z.regex(new RegExp(limits.pattern)),
    ].flat() as never[];
    if (values)
      return values.every((value) => typeof value === "string") ? z.enum(values) : z.literal(values as number[]);
    switch (kind) {
      case "string":
        return name === DATE.name ? z.iso.datetime() : z.string().check(...checks);
      case "integer":
      case "number":
        return (kind === "number" ? z.number() : z.int()).check(...checks);
      case "boolean":
      case "null":
      case "any":
        return z[kind]();
      case "array":
        if (parts?.length) return z.tuple(parts.map((part) => this.type(part)) as [zod.ZodType]);
        return z.array(elem ? this.type(elem) : z.any()).check(...checks);
      case "union":
        return z.union(parts?.map((part) => this.type(part)) ?? []);
      case "object": {
        if (!fields || (fields.length === 0 && elem)) return z.record(z.string(), elem ? this.type(elem) : z.any());
        const object = z.object(Object.fromEntries(fields.map((field) => [field.name, this.#field(field)])));
        return elem ? object.catchall(this.type(elem)) : object;
      }
      case "named":
        return this.#reference(name);
      default:
        throw new TypeError(`JSON cannot carry ${name}`);
    }
  }

  #field({ type, optional, default: initial, description }: Field): zod.ZodType {
    let schema = this.type(type);
    if (optional) schema = initial === undefined ? schema.optional() : schema.default(initial);
    return description ? schema.describe(description) : schema;
  }

  #reference(name: string): zod.ZodType {
    const known = this.#named.get(name);
    if (known) return known;
    const itself = this.z.lazy(() => made);
    this.#named.set(name, itself);
    const made: zod.ZodType = this.type(script.reader.shapes.named[name] ?? { kind: "unsupported", name });
    this.#named.set(name, made);
    return made;
  }
}
