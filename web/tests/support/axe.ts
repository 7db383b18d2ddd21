import AxeBuilder from "@axe-core/playwright";

/** What axe finds serious in a page, apart from its frames, in the light theme and the dark. */
export async function seriousViolations(page) {
  const found = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().exclude("iframe").analyze();
    found.push(...violations.filter(({ impact }) => impact === "serious" || impact === "critical"));
  }
  return found;
}
