import { violations } from "./support/axe";
import { expect, test } from "./support/playground";

const litIn = (region) => async () => (await region.locator(".lit").allTextContents()).join("");

/** Puts the mouse on the start of some text of the editor. */
async function hoverSource({ page, source }, text) {
  const { x, y } = await source.locator(".cm-content").evaluate((content, text) => {
    const nodes = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
    let at = content.textContent.indexOf(text);
    while (at >= nodes.nextNode().length) at -= nodes.currentNode.length;
    const range = new Range();
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + 1);
    return range.getBoundingClientRect().toJSON();
  }, text);
  await page.mouse.move(x + 2, y + 6);
}

const GO = `type Address struct {
	City string \`json:"city"\` // A town.
}

// Ship sends a parcel.
//
// Args:
//   hieght: In cm.
func Ship(width, height int, to Address) {}

func Process() {}
`;

test("Go source and schema light each other, keywords explain themselves, and lint advises", { tag: "@slow" }, async ({
  app,
}) => {
  const { page, source, schema } = app;
  await expect(schema).toContainText(/an estimated \d+ tokens/);
  await expect(schema.getByRole("listitem")).toHaveCount(0);

  await app.write(GO);
  await expect(schema.getByRole("article", { name: "ship" }).getByRole("listitem")).toHaveText([
    /^hint line 9 width has no description/,
    /^hint line 9 height has no description/,
    /^warning line 8 .* hieght.* If it means height/,
  ]);
  await expect(source.locator(".cm-lint-marker")).toHaveCount(3);
  await expect(source.getByRole("listitem")).toHaveCount(0);

  await hoverSource(app, "height int");
  await expect.poll(litIn(schema)).toBe('"height": {"type": "integer"},"height"');
  await hoverSource(app, "sends a");
  await expect.poll(litIn(schema)).toBe('"description": "Sends a parcel.",');
  await schema.getByText('"A town."').hover();
  await expect.poll(litIn(source)).toBe('City string `json:"city"`// A town.');
  await schema.getByText('"required"').first().hover();
  await expect(page.getByRole("tooltip")).toContainText("must give");
  expect(await violations(page)).toEqual([]);

  await page.mouse.move(0, 0);
  await expect(schema.locator('.code [tabindex="0"]')).toHaveCount(2);
  await schema.locator('.code [tabindex="0"]').first().focus();
  await expect.poll(litIn(source)).toBe("Ship");
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowDown");
  await expect(page.locator(":focus")).toHaveAccessibleDescription(/fields by name/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Source code" })).toBeFocused();
  await expect.poll(litIn(schema)).toBe('"width": {"type": "integer"},"width"');

  // The marks move with an edit, and outlast an error.
  await page.keyboard.insertText("(((");
  await expect(schema).toContainText("as it was before the error");
  await schema.getByText('"height"').first().hover();
  await expect.poll(litIn(source)).toBe("heightint");
});

const PYTHON = `from dataclasses import dataclass

@dataclass
class Place:
    city: str

@dataclass
class Address(Place):
    floor: int = 0

def ship(note: str = "é😀", to: Address | None = None, *, agent=None):
    """Send a parcel.

    Args:
        to: Where it goes.
        agent: Hidden.
        weight: In grams.
    """`;

test("Python is tied to its schema, also as pasted with an indent, and its grammar loads on use", async ({ app }) => {
  const { source, schema } = app;
  await app.button("Python").click();
  await expect(schema).toContainText("Find when an order", { timeout: 60_000 });
  await expect(schema).toContainText("an estimated");
  await expect(schema.getByRole("listitem")).toHaveCount(0);
  await expect(source.getByText("def", { exact: true })).toBeVisible();

  await app.write(PYTHON.replace(/^/gm, "  "));
  await expect(schema.locator(".findings li")).toHaveText([
    /line 11 note has no description/,
    /line 5 to.city has no description/,
    /line 9 to.floor has no description/,
    /line 17 The doc text describes weight/,
  ]);
  for (const [key, lit] of [
    ['"name"', "ship"],
    ['"Send a parcel."', "Send a parcel."],
    ['"to"', "to: Address | None = Noneto: Where it goes."],
    ['"city"', "city: str"],
  ]) {
    await schema.getByText(key, { exact: true }).first().hover();
    await expect.poll(litIn(source)).toBe(lit);
  }
  await hoverSource(app, "floor");
  await expect.poll(litIn(schema)).toMatch(/^"floor"/);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });

  test("a tap explains a keyword", async ({ app }) => {
    await app.button("Schema").tap();
    await app.schema.getByText('"required"').tap();
    await expect(app.page.getByRole("tooltip")).toContainText("must give");
    await app.schema.getByRole("heading", { name: "Schema" }).tap();
    await expect(app.page.getByRole("tooltip")).toHaveCount(0);
  });
});
