// Reads a plain function as a tool.
import type * as ast from "@babel/types";
import type { Arguments, DeclaredTool, Field, Type } from "../protocol";
import type { Doc, Tag } from "./docs";
import { ANY, DATE } from "./shapes";
import { type Binding, type FunctionNode, nameOf } from "./source";
import { annotationOf, type TypeReader } from "./types";
import { constantOf, revive, typeOfValue } from "./values";

export interface PlainFunction extends DeclaredTool {
  description: string;
  /** Set if its only parameter has the type that a schema infers, as with z.infer. That schema then defines the tool. */
  schema?: unknown;
  /** Puts the arguments, and the run context if it is asked for, in the order of the parameters. */
  arrange(given: Arguments, context: unknown): unknown[];
}

interface Parameter {
  node: ast.Node;
  target: ast.Node;
  annotation?: ast.TSType;
  initial?: ast.Node;
  tag?: Tag;
}

export function readFunction(reader: TypeReader, name: string, binding: Binding, node: FunctionNode): PlainFunction {
  const { source } = reader;
  const doc = reader.docs.of(binding.statement);
  const tags = doc?.tags.filter(({ tag }) => ["param", "arg", "argument"].includes(tag)) ?? [];
  const all = parametersOf(reader, binding, node, tags);
  const isContext = ({ annotation, tag }: Parameter) =>
    !source.types.has("RunContext") && /\bRunContext$/.test(annotation ? source.text(annotation) : (tag?.type ?? ""));
  const visible = all.filter((parameter) => !isContext(parameter));
  const generics = reader.generics(node);
  const typeOf = ({ annotation, tag, initial }: Parameter): Type => {
    if (annotation) return reader.read(annotation, generics);
    return tag && (tag.type || tags.some(({ name }) => name.startsWith(`${tag.name}.`)))
      ? reader.tagged(tag, tags)
      : inferred(reader, initial);
  };

  const [only] = visible.length === 1 ? visible : [];
  const schema = schemaBehind(reader, only?.annotation);
  const spread = only && (schema !== undefined || only.target.type === "ObjectPattern") ? only : undefined;
  const whole: Type =
    spread?.target.type === "ObjectPattern" && schema === undefined
      ? destructured(reader, spread.target, typeOf(spread))
      : { kind: "object", fields: spread ? [] : visible.map((one, i) => fieldOf(reader, one, typeOf(one), i)) };
  const prefix = spread?.tag ? `${spread.tag.name}.` : "";
  const params = described(reader, whole.fields ?? [], tags, prefix);

  return {
    signature: {
      name,
      line: source.line(binding.id),
      doc: docText(doc, tags, spread?.tag),
      params,
      rest: whole.elem,
      types: reader.shapes.named,
    },
    description: doc?.description ?? "",
    name_at: source.range({ start: binding.id.start, end: (binding.id.start ?? 0) + binding.id.name.length }),
    doc_at: doc && source.range(doc.at),
    hidden: all.filter(isContext).map(({ target }) => nameOf(target) ?? "context"),
    schema,
    arrange(given, context) {
      const values = schema === undefined ? (revive(given, whole, reader.shapes, "") as Arguments) : given;
      return all.flatMap((parameter) => {
        if (isContext(parameter)) return [context];
        if (parameter === spread) return [values];
        const key = params[visible.indexOf(parameter)]?.name ?? "";
        const value = Object.hasOwn(values, key) ? values[key] : undefined;
        return parameter.node.type === "RestElement" ? (value ?? []) : [value];
      });
    },
  };
}

function parametersOf(reader: TypeReader, { id }: Binding, { params }: FunctionNode, tags: Tag[]): Parameter[] {
  // In "const f: Handler = (a) => …", the types are those of the variable.
  let declared: ast.Node | undefined = annotationOf(id);
  if (declared?.type === "TSTypeReference") {
    const alias: ast.Node | undefined = reader.source.types.get(nameOf(declared.typeName) ?? "")?.[0]?.node;
    declared = alias?.type === "TSTypeAliasDeclaration" ? alias.typeAnnotation : undefined;
  }
  const outer = declared?.type === "TSFunctionType" ? declared.parameters : [];
  const written = params.filter((node) => nameOf(node) !== "this");
  return written.map((node, i) => {
    const [left, initial] = node.type === "AssignmentPattern" ? [node.left, node.right] : [node];
    const target = left.type === "RestElement" ? left.argument : left;
    const roots = [...new Set(tags.map(({ name }) => name.split(".")[0] ?? ""))];
    const root = nameOf(target) ?? roots[i] ?? "";
    const members = tags.filter(({ name }) => name.startsWith(`${root}.`));
    // A pattern has no name, so a tag in its place is about the whole unless it names one of its keys.
    const isKey = target.type === "ObjectPattern" && members.length === 0 && keysOf(target).has(root);
    const tag =
      tags.find(({ name }) => name === root) ??
      (members[0] && { ...members[0], name: root, type: "", description: "" });
    return {
      node,
      target,
      initial,
      annotation: annotationOf(left) ?? (outer[i] && annotationOf(outer[i])),
      tag: isKey ? undefined : tag,
    };
  });
}

function keysOf(pattern: ast.ObjectPattern): Map<string, ast.ObjectProperty> {
  const properties = pattern.properties.filter((property) => property.type === "ObjectProperty");
  return new Map(properties.map((property) => [nameOf(property.key) ?? "", property]));
}

function fieldOf(reader: TypeReader, { node, target, tag, initial }: Parameter, type: Type, position: number): Field {
  const name = nameOf(target) ?? tag?.name ?? `argument${position + 1}`;
  const isRest = node.type === "RestElement";
  const optional = isRest || Boolean(tag?.optional) || ("optional" in target && Boolean(target.optional));
  return withDefault(
    reader,
    reader.field(name, isRest && type === ANY ? { kind: "array" } : type, node, optional),
    initial,
  );
}

function withDefault(reader: TypeReader, field: Field, initial?: ast.Node): Field {
  return initial ? { ...field, optional: true, default: constantOf(initial, reader) } : field;
}

function inferred(reader: TypeReader, initial?: ast.Node): Type {
  if (initial?.type === "NewExpression" && nameOf(initial.callee) === "Date") return DATE;
  const value = initial && constantOf(initial, reader);
  return (value !== null && typeOfValue(value, 0, false)) || ANY;
}

/** The object whose fields are the arguments. Where its type is silent, the pattern says which there are. */
function destructured(reader: TypeReader, pattern: ast.ObjectPattern, type: Type): Type {
  const [object, keys] = [reader.shapes.resolve(type), keysOf(pattern)];
  const initialOf = (name: string) => {
    const value = keys.get(name)?.value;
    return value?.type === "AssignmentPattern" ? value.right : undefined;
  };
  if (object.kind !== "object" && object.kind !== "any") {
    const name = object.kind === "unsupported" ? object.name : `a destructured ${object.kind} as a tool's arguments`;
    return { kind: "object", elem: { kind: "unsupported", name } };
  }
  const fields = object.fields?.length
    ? object.fields
    : Array.from(keys, ([name, at]) => reader.field(name, object.elem ?? inferred(reader, initialOf(name)), at, false));
  return {
    ...object,
    kind: "object",
    fields: fields.map((field) => withDefault(reader, field, initialOf(field.name))),
  };
}

/** Gives each field the text of its @param tag, which is nearer to the tool than a comment on a shared type. */
function described(reader: TypeReader, fields: Field[], tags: Tag[], prefix: string, isTop = true): Field[] {
  return fields.map((field) => {
    const tag = tags.find(({ name }) => name === prefix + field.name || (isTop && name === field.name));
    const [inner, object] = [`${prefix}${field.name}.`, reader.shapes.resolve(field.type)];
    let { type } = field;
    if (object.fields && tags.some(({ name }) => name.startsWith(inner)))
      type = { ...object, fields: described(reader, object.fields, tags, inner, false) };
    else if (type === ANY && tag?.type) type = reader.tagged(tag, tags);
    return { ...field, type, description: tag?.description || field.description };
  });
}

/** The description with the tags of the plain parameters, by which the engine finds those that name none. */
function docText(doc: Doc | undefined, tags: Tag[], whole?: Tag): string {
  const plain = tags.filter((tag) => tag !== whole && !tag.name.includes(".") && !tag.optional);
  return [doc?.description, plain.map(({ written }) => written).join("\n")].filter(Boolean).join("\n\n");
}

/** The value of Schema in z.infer<typeof Schema>, also through an alias. */
export function schemaBehind(reader: TypeReader, node: ast.Node | undefined, depth = 0): unknown {
  if (node?.type === "TSTypeAliasDeclaration") return schemaBehind(reader, node.typeAnnotation, depth);
  if (node?.type !== "TSTypeReference" || depth > 8) return;
  const [name = "", query] = [nameOf(node.typeName), node.typeParameters?.params[0]];
  if (query?.type === "TSTypeQuery" && /\.(infer|input|output)$/.test(name))
    return reader.lookup(nameOf(query.exprName) ?? "");
  return schemaBehind(reader, reader.source.types.get(name)?.[0]?.node, depth + 1);
}
