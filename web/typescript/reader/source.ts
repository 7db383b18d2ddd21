// A source as a syntax tree, with what it declares at its top level.
import { parse } from "@babel/parser";
import type * as ast from "@babel/types";
import type { Range } from "../protocol";

export type FunctionNode = ast.FunctionDeclaration | ast.FunctionExpression | ast.ArrowFunctionExpression;
export type TypeDeclaration = ast.TSInterfaceDeclaration | ast.TSTypeAliasDeclaration | ast.TSEnumDeclaration;
export type Stretch = Pick<ast.Node, "start" | "end">;

/** A name that the top level gives to a value. */
export interface Binding {
  id: ast.Identifier;
  /** The statement above which its comment stands. */
  statement: ast.Node;
  value?: ast.Node;
}

const FENCE = /^(\s*)```\w*(?=\r?$)([\s\S]*?)^[ \t]*```\s*$/m;

export class Source {
  readonly code: string;
  readonly program: ast.Program;
  readonly comments: ast.Comment[];
  readonly bindings = new Map<string, Binding>();
  /** An interface may be declared in several parts. */
  readonly types = new Map<string, { node: TypeDeclaration; statement: ast.Node }[]>();
  /** The exported names, by the local ones. */
  readonly exported = new Map<string, string>();
  readonly #lineStarts: number[];

  /** It throws the parser's SyntaxError. A Markdown fence around the code and a shebang are read past. */
  constructor(typed: string) {
    this.code = (typed.trimStart().startsWith("```") ? typed.replace(FENCE, "$1$2") : typed).replace(/^#!/, "//");
    this.#lineStarts = [0, ...Array.from(this.code.matchAll(/\n/g), ({ index }) => index + 1)];
    const file = parse(this.code, {
      sourceType: "module",
      plugins: ["typescript", "decorators"],
      attachComment: false,
    });
    this.program = file.program;
    this.comments = file.comments ?? [];
    for (const statement of this.program.body) this.#index(statement);
  }

  #index(statement: ast.Statement): void {
    const isExport = statement.type === "ExportNamedDeclaration" || statement.type === "ExportDefaultDeclaration";
    const node = isExport ? statement.declaration : statement;
    const bind = (id: ast.Node | null | undefined, value?: ast.Node | null) => {
      if (id?.type !== "Identifier") return;
      const firstOverload = this.bindings.get(id.name)?.statement;
      this.bindings.set(id.name, { id, statement: firstOverload ?? statement, value: value ? bare(value) : undefined });
      if (isExport) this.exported.set(id.name, id.name);
    };
    switch (node?.type) {
      case "FunctionDeclaration":
      case "TSDeclareFunction":
        bind(node.id, node);
        break;
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) bind(id, init);
        break;
      case "Identifier":
        this.exported.set(node.name, node.name);
        break;
      case "TSInterfaceDeclaration":
      case "TSTypeAliasDeclaration":
      case "TSEnumDeclaration":
        this.types.set(node.id.name, [...(this.types.get(node.id.name) ?? []), { node, statement }]);
    }
    if (statement.type !== "ExportNamedDeclaration" || statement.source) return;
    for (const specifier of statement.specifiers) {
      if (specifier.type !== "ExportSpecifier") continue;
      const [local, exported] = [specifier.local.name, nameOf(specifier.exported)];
      this.exported.set(local, exported === "default" ? local : (exported ?? local));
    }
  }

  text({ start, end }: Stretch): string {
    return this.code.slice(start ?? 0, end ?? 0);
  }

  line({ start }: Stretch): number {
    let [low, high] = [1, this.#lineStarts.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#lineStarts[middle - 1] ?? 0) <= (start ?? 0)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  range({ start, end }: Stretch): Range {
    const [line, end_line] = [this.line({ start }), this.line({ start: end })];
    const column = (line: number, end?: number | null) =>
      new TextEncoder().encode(this.text({ start: this.#lineStarts[line - 1], end })).length + 1;
    return { line, column: column(line, start), end_line, end_column: column(end_line, end) };
  }
}

/** An expression without what only the type checker sees. */
export function bare(node: ast.Node): ast.Node {
  const isCast = node.type === "TSAsExpression" || node.type === "TSSatisfiesExpression";
  return isCast || node.type === "TSNonNullExpression" ? bare(node.expression) : node;
}

export function isFunction(node?: ast.Node): node is FunctionNode {
  return ["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"].includes(node?.type ?? "");
}

/** The text of a key or a dotted name. */
export function nameOf(node: ast.Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (node.type === "StringLiteral" || node.type === "NumericLiteral") return String(node.value);
  if (node.type === "TSQualifiedName") return `${nameOf(node.left)}.${node.right.name}`;
}

/** Visits a node before those inside it, which are skipped if visit returns false. */
export function walk(node: ast.Node, visit: (node: ast.Node) => unknown): void {
  if (visit(node) === false) return;
  for (const child of Object.values(node).flat()) if (typeof child?.type === "string") walk(child, visit);
}
