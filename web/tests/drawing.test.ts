// What the page works out before it draws: the pieces of a long answer, and the hints of a form.
import { expect, test } from "@playwright/test";
import { validate } from "jsonschema";
import { withoutMarks } from "../src/page/ui/format";
import { exampleOf } from "../src/page/ui/schema-example";
import { PIECE_LENGTH, piecesOf } from "../src/trace/html-pieces";

const many = (item) => Array.from({ length: 3000 }, (_, i) => item(i)).join("");
const HEADING = "<thead>\n<tr>\n<th>Number</th>\n</tr>\n</thead>";
const LONG = {
  table: `<p>Before</p>\n<table>\n${HEADING}\n<tbody>\n${many((i) => `<tr>\n<td>${i}</td>\n</tr>\n`)}</tbody>\n</table>\n`,
  list: `<ol start="5">\n${many((i) => `<li>${i + 5}<br>\n<em>a</em></li>\n`)}</ol>\n`,
  code: `<pre><code>${many((i) => `line &lt;${i}&gt;\n`)}</code></pre>\n`,
  paragraph: `<p><strong>${many((i) => `word${i} &amp; `)}</strong></p>\n`,
  word: `<p>${many(() => "x&amp;😀😀😀😀")}</p>\n`,
};

for (const [name, html] of Object.entries(LONG)) {
  test(`a long ${name} is cut into whole pieces that lose nothing`, () => {
    const pieces = [...piecesOf(html)];
    const textOf = (markup) => markup.replaceAll(HEADING, "").replace(/<[^>]*>/g, "");
    expect(pieces.map(textOf).join("").trim()).toBe(textOf(html).trim());
    expect(pieces.length).toBeGreaterThan(1);
    for (const piece of pieces) {
      expect(piece.length).toBeLessThan(3 * PIECE_LENGTH);
      expect(piece.match(/<(?!br|\/)/g)?.length).toBe(piece.match(/<\//g)?.length);
      expect(piece.isWellFormed() && !/&(?!\w+;)/.test(piece)).toBe(true);
      if (name === "table") expect(piece).toContain(HEADING);
      if (name === "list") expect(piece).toMatch(/^<ol start="(\d+)">\n<li>\1</);
    }
  });
}

test("a short answer is one piece", () => {
  expect([...piecesOf("<p>Hello</p>\n")]).toEqual(["<p>Hello</p>\n"]);
});

test("Markdown that is shown as plain text loses its marks, and nothing else", () => {
  expect(withoutMarks("Press **Run** for `get_weather`. *Simulated.*")).toBe("Press Run for get_weather. Simulated.");
  expect(withoutMarks("2 * 3 * 4 and a*b*c")).toBe("2 * 3 * 4 and a*b*c");
});

test("a form's hint has the shape of its schema", () => {
  const line = { type: "object", properties: { sku: { type: "string" }, count: { type: "integer" } } };
  const tree = { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/tree" } } } };
  const $defs = { tree };
  for (const [schema, hint] of [
    [{ type: "array", items: line }, '[{"sku": "a", "count": 1}]'],
    [{ anyOf: [{ type: "array", items: { type: "number" } }, { type: "null" }] }, "[1, 2]"],
    [{ type: ["array", "null"], items: { enum: ["x", "y"] } }, '["x", "y"]'],
    [{ type: "array", prefixItems: [{ type: "string" }, { type: "boolean" }] }, '["a", true]'],
    [{ type: "object", additionalProperties: { type: "integer" } }, '{"key": 1}'],
    [{ $ref: "#/$defs/tree" }, '{"children": [{"children": [{}]}]}'],
  ]) {
    expect(exampleOf(schema, { $defs })).toBe(hint);
    expect(validate(JSON.parse(hint), { ...schema, $defs }).errors).toEqual([]);
  }
});
