// Finds where a framework's tool is written, for its diagnostics and for the links between source and schema.
import type * as ast from "@babel/types";
import type { DeclaredTool, Field } from "../protocol";
import { ANY } from "./shapes";
import { bare, nameOf, walk } from "./source";
import type { TypeReader } from "./types";

const SCHEMA_KEYS = ["inputSchema", "parameters", "schema"];

interface Place {
  name: ast.Node;
  options?: ast.Node;
}

export class Places {
  readonly #places = new Map<string, Place>();
  readonly #found = new Map<string, DeclaredTool>();

  /** A tool is named by a key or variable, by its own name option, or by the first argument of a call. */
  constructor(private readonly reader: TypeReader) {
    const note = (name: ast.Node | undefined, given: ast.Node | null | undefined) => {
      const options = given?.type === "CallExpression" ? given.arguments.at(-1) : (given ?? undefined);
      const key = name && nameOf(name);
      if (key && ["description", ...SCHEMA_KEYS].some((key) => optionOf(options, key)))
        this.#places.set(key, { name, options });
    };
    walk(reader.source.program, (node) => {
      if (node.type === "VariableDeclarator") note(node.id, node.init);
      if (node.type === "ObjectProperty" && !node.computed) note(node.key, node.value);
      if (node.type === "ObjectExpression") note(optionOf(node, "name"), node);
      if (node.type === "CallExpression" && node.arguments[0]?.type === "StringLiteral")
        note(node.arguments[0], node.arguments[1]);
    });
  }

  /** Its signature has the names and lines of the fields, and says nothing of their types. */
  of(name: string): DeclaredTool {
    const found = this.#found.get(name) ?? this.#locate(name);
    this.#found.set(name, found);
    return found;
  }

  #locate(name: string): DeclaredTool {
    const [{ source }, place] = [this.reader, this.#places.get(name)];
    if (!place) return { signature: { name, line: 0 } };
    const description = optionOf(place.options, "description");
    const schema = SCHEMA_KEYS.map((key) => optionOf(place.options, key)).find(Boolean);
    return {
      signature: { name, line: source.line(place.name), params: this.#fields(schema) },
      name_at: source.range(place.name),
      doc_at: description?.type === "StringLiteral" ? source.range(description) : undefined,
    };
  }

  /** Those of the first object in a schema's expression, such as z.object({ … }). */
  #fields(schema?: ast.Node): Field[] {
    const written = schema?.type === "Identifier" ? this.reader.source.bindings.get(schema.name)?.value : schema;
    let shape: ast.Node | undefined;
    if (written)
      walk(written, (node) => {
        if (node.type === "ObjectExpression") shape ??= optionOf(node, "properties") ?? node;
        return !shape;
      });
    const properties = shape?.type === "ObjectExpression" ? shape.properties : [];
    return properties.flatMap((at) =>
      at.type === "ObjectProperty" ? this.reader.field(nameOf(at.key) ?? "", ANY, at, false) : [],
    );
  }
}

function optionOf(object: ast.Node | undefined, key: string): ast.Node | undefined {
  for (const property of object?.type === "ObjectExpression" ? object.properties : [])
    if (property.type === "ObjectProperty" && nameOf(property.key) === key) return bare(property.value);
}
