// Reads type annotations as the language-neutral types from which the engine builds a schema.
import { parseExpression } from "@babel/parser";
import type * as ast from "@babel/types";
import type { Field, Limits, Site, Type } from "../protocol";
import { type Doc, Docs, type Tag } from "./docs";
import { ANY, literal, NOTHING, Shapes, union } from "./shapes";
import { nameOf, type Source, type Stretch } from "./source";
import { constantOf, type Lookup, typeOfValue } from "./values";

/** What the type parameters in scope stand for. */
type Generics = ReadonlyMap<string, Type>;

const KEYWORDS: Record<string, Type> = {
  TSStringKeyword: { kind: "string" },
  TSNumberKeyword: { kind: "number" },
  TSBooleanKeyword: { kind: "boolean" },
  TSNullKeyword: { kind: "null" },
  TSObjectKeyword: { kind: "object" },
  TSAnyKeyword: ANY,
  TSUnknownKeyword: ANY,
  TSUndefinedKeyword: NOTHING,
  TSVoidKeyword: NOTHING,
};

const NUMERIC_TAGS: Record<string, keyof Limits> = {
  minimum: "minimum",
  maximum: "maximum",
  minLength: "min_length",
  maxLength: "max_length",
  minItems: "min_length",
  maxItems: "max_length",
};

/** A generic type may use itself with ever new arguments. */
const MAX_INSTANCES = 200;

export const annotationOf = (node: ast.Node): ast.TSType | undefined =>
  "typeAnnotation" in node && node.typeAnnotation?.type === "TSTypeAnnotation"
    ? node.typeAnnotation.typeAnnotation
    : undefined;

/** It serves one execution of a source, from which it takes the values of enums and constants. */
export class TypeReader {
  readonly shapes = new Shapes();
  readonly sites: Site[] = [];
  readonly docs: Docs;
  readonly #instances: string[] = [];

  constructor(
    readonly source: Source,
    readonly lookup: Lookup,
  ) {
    this.docs = new Docs(source);
  }

  read(node: ast.Node | undefined, generics: Generics = new Map()): Type {
    if (!node) return ANY;
    return KEYWORDS[node.type] ?? this.#compound(node, generics) ?? { kind: "unsupported", name: this.#label(node) };
  }

  #label(node: ast.Node): string {
    const text = this.source.text(node).replace(/\s+/g, " ").slice(0, 60);
    if (node.type === "TSConditionalType" || node.type === "TSMappedType")
      return `${text}, which Loupe cannot work out`;
    return node.type === "TSFunctionType" ? "a function" : text;
  }

  #compound(node: ast.Node, generics: Generics): Type | undefined {
    const read = (inner: ast.Node) => this.read(inner, generics);
    switch (node.type) {
      case "TSParenthesizedType":
        return read(node.typeAnnotation);
      case "TSNamedTupleMember":
        return node.optional ? undefined : read(node.elementType);
      case "TSLiteralType": {
        const value = constantOf(node.literal, this);
        if (value !== undefined) return literal(value);
        if (node.literal.type !== "TemplateLiteral") return;
        const fixed = node.literal.quasis.map(({ value }) => value.cooked?.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
        return { kind: "string", limits: { pattern: `^${fixed.join(".*")}$` } };
      }
      case "TSArrayType":
        return { kind: "array", elem: read(node.elementType) };
      case "TSTupleType": {
        const [first, last] = [node.elementTypes[0], node.elementTypes.at(-1)];
        if (last?.type !== "TSRestType") return { kind: "array", parts: node.elementTypes.map(read) };
        const isNonEmptyList =
          first && this.source.text(node) === `[${this.source.text(first)}, ...${this.source.text(first)}[]]`;
        return isNonEmptyList ? { kind: "array", elem: read(first), limits: { min_length: 1 } } : undefined;
      }
      case "TSUnionType":
        return union(node.types.map(read));
      case "TSIntersectionType":
        return this.shapes.intersection(node.types.map(read));
      case "TSTypeLiteral":
        return this.#object(node.members, generics);
      case "TSTypeOperator":
        return node.operator === "keyof" ? this.shapes.keyOf(read(node.typeAnnotation)) : read(node.typeAnnotation);
      case "TSIndexedAccessType":
        return this.shapes.indexed(read(node.objectType), read(node.indexType));
      case "TSTypeQuery": {
        const name = nameOf(node.exprName) ?? "";
        const { id, value } = this.source.bindings.get(name.split(".")[0] ?? "") ?? {};
        if (id?.name === name && annotationOf(id))
          return this.#named(`typeof ${name}`, () => this.read(annotationOf(id)));
        const isExact =
          !id || !value || /^\s*as const\b/.test(this.source.code.slice(value.end ?? 0, (value.end ?? 0) + 20));
        return typeOfValue(this.lookup(name), this.source.line(node), isExact || value.type.endsWith("Literal"));
      }
      case "TSTypeReference":
      case "TSExpressionWithTypeArguments": {
        const name = nameOf(node.type === "TSTypeReference" ? node.typeName : node.expression) ?? "";
        const given = node.typeParameters?.params.map(read) ?? [];
        return generics.get(name) ?? this.reference(name, given) ?? this.#foreign(name, given, node);
      }
    }
  }

  /** A type that the source declares. */
  reference(name: string, given: Type[] = []): Type | undefined {
    const parts = this.source.types.get(name);
    if (!parts) {
      const doc = this.docs.typedef(name);
      return doc && this.#named(name, () => this.#typedef(doc));
    }
    const instance = JSON.stringify([name, given]);
    if (given.length > 0 && !this.#instances.includes(instance)) this.#instances.push(instance);
    if (this.#instances.length > MAX_INSTANCES || instance.length > 1 << 16) return;
    return this.#named(given.length > 0 ? `${name}${this.#instances.indexOf(instance) + 1}_` : name, () => {
      const types = parts.map(({ node }): Type | undefined => {
        if (node.type === "TSEnumDeclaration")
          return union(node.members.map(({ id }) => literal(this.lookup(name, nameOf(id) ?? ""))));
        const generics = this.generics(node, given);
        if (node.type === "TSTypeAliasDeclaration") return this.read(node.typeAnnotation, generics);
        const bases = (node.extends ?? []).map((base) => this.read(base, generics));
        return this.shapes.intersection([...bases, this.#object(node.body.body, generics)]);
      });
      const [only, ...more] = types.map((type): Type => type ?? { kind: "unsupported", name });
      const whole = (more.length > 0 && only && this.shapes.intersection([only, ...more])) || only || ANY;
      const doc = parts[0] && this.docs.of(parts[0].statement);
      return { ...narrowed(whole, doc), description: doc?.description };
    });
  }

  /** One that is not given stands for its default, or else for all that it may be. */
  generics({ typeParameters }: { typeParameters?: ast.Node | null }, given: Type[] = []): Generics {
    const generics = new Map<string, Type>();
    const declared = typeParameters?.type === "TSTypeParameterDeclaration" ? typeParameters.params : [];
    for (const [i, param] of declared.entries())
      generics.set(param.name, given[i] ?? this.read(param.default ?? param.constraint ?? undefined, generics));
    return generics;
  }

  #named(name: string, read: () => Type): Type {
    const { named } = this.shapes;
    if (!named[name]) {
      named[name] = { kind: "named", name }; // so that its use of itself stops here
      named[name] = read();
    }
    return { kind: "named", name, mayLack: named[name].mayLack };
  }

  #foreign(name: string, given: Type[], node: ast.Node): Type | undefined {
    const [owner = "", member] = name.split(".");
    if (member && this.source.types.has(owner)) return literal(this.lookup(name));
    if (member && ["infer", "input", "output"].includes(member))
      return { kind: "unsupported", name: `${name} here: it can be the type of a function's only parameter` };
    const builtIn = this.shapes.builtIn(name, given, this.source.line(node));
    if (builtIn || this.lookup(owner) !== undefined) return builtIn;
    return { kind: "unsupported", name: `${this.#label(node)}, which the source does not declare` };
  }

  #object(members: ast.TSTypeElement[], generics: Generics): Type {
    const object: Type = { kind: "object" };
    object.fields = members.flatMap((member) => {
      const type = this.read(annotationOf(member), generics);
      if (member.type === "TSIndexSignature") {
        object.elem = type;
        return [];
      }
      const name = ("key" in member && nameOf(member.key)) || "()";
      const written: Type = member.type === "TSPropertySignature" ? type : { kind: "unsupported", name: "a function" };
      return this.field(name, written, member, "optional" in member && Boolean(member.optional));
    });
    return object;
  }

  /** Makes a field of what is written at a place, with the comment there. */
  field(name: string, type: Type, at: Stretch, optional: boolean): Field {
    const [doc, line] = [this.docs.of(at), this.source.line(at)];
    this.sites.push({ line, name, ranges: [at, ...(doc ? [doc.at] : [])].map((part) => this.source.range(part)) });
    return { name, type: narrowed(type, doc), optional: optional || type.mayLack, description: doc?.description, line };
  }

  /** The type of a JSDoc tag. Those that name its properties, as in options.city, are among the others. */
  tagged(tag: Tag, others: Tag[], prefix = `${tag.name}.`): Type {
    const members = others.filter(({ name }) => name.startsWith(prefix) && !name.slice(prefix.length).includes("."));
    if (members.some(({ type }) => type)) {
      const fields = members.map((member): Field => {
        const { name, optional, description, start, written } = member;
        const at = { start, end: start + (written.split("\n")[0]?.length ?? 0) };
        const field = this.field(name.slice(prefix.length), this.tagged(member, others), at, optional);
        return { ...field, description };
      });
      return { kind: "object", fields };
    }
    // JSDoc's own spellings become TypeScript's.
    const text = (tag.type || "any")
      .replace(/^\.\.\.(.*)/, "($1)[]")
      .replace(/^\?(.+)|^(.+)\?$/, "$1$2|null")
      .replace(/=$/, "|undefined")
      .replace(/\*|^\?$/g, "any")
      .replace(/\bObject\.?</g, "Record<")
      .replaceAll(".<", "<");
    try {
      const startIndex = tag.start + Math.max(0, tag.written.indexOf("{") + 1 - "_ as ".length);
      const cast = parseExpression(`_ as ${text}`, { plugins: ["typescript"], startIndex });
      if (cast.type === "TSAsExpression") return this.read(cast.typeAnnotation);
    } catch {
      // It is reported as any other type that gives no schema.
    }
    return { kind: "unsupported", name: tag.type };
  }

  #typedef({ tags, description }: Doc): Type {
    const head = tags.find(({ tag }) => tag === "typedef");
    const properties = tags.filter(({ tag }) => tag === "property" || tag === "prop");
    return { ...(head ? this.tagged(head, properties, "") : ANY), description: description || head?.description };
  }
}

/** Adds what tags say and TypeScript's types cannot. */
function narrowed(type: Type, doc?: Doc): Type {
  const limits: Record<string, unknown> = { ...type.limits };
  for (const { tag, text } of doc?.tags ?? []) {
    const numeric = Object.hasOwn(NUMERIC_TAGS, tag) && NUMERIC_TAGS[tag];
    if (numeric && text && Number.isFinite(Number(text))) limits[numeric] = Number(text);
    if (tag === "format") limits.format = text;
    if (tag === "integer") type = integral(type);
  }
  const pattern = doc?.tags.find(({ tag }) => tag === "pattern")?.written.replace(/^@pattern\s*/, "");
  return doc?.tags.length ? { ...type, limits: { ...limits, ...(pattern && { pattern }) } } : type;
}

function integral(type: Type): Type {
  if (type.kind === "number") return { ...type, kind: "integer" };
  return { ...type, elem: type.elem && integral(type.elem), parts: type.parts?.map(integral) };
}
