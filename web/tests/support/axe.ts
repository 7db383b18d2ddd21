import AxeBuilder from "@axe-core/playwright";

/** What axe finds in a page, apart from its frames, in the light theme and the dark. */
export async function violations(page) {
  const found = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().exclude("iframe").analyze();
    found.push(
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} at ${target} (${colorScheme})`)),
    );
  }
  return found;
}
