// Whether editing and running, over and over, leaves anything behind.
import { expect, test } from "./support/fixtures";
import { usageOf } from "./support/processes";
import { calls } from "./support/servers";

const ROUNDS = 200;
const SAMPLE_EVERY = 20;

const SOURCES = {
  go: (round) => `import "fmt"

type Cart${round} struct{ items []int }

func (c *Cart${round}) add(n int) { c.items = append(c.items, n) }
func (c *Cart${round}) String() string { return fmt.Sprint(c.items) }

func Fill(n int) string {
	cart := &Cart${round}{}
	cart.add(n + ${round})
	return fmt.Sprint(cart)
}`,
  python: (round) => `from dataclasses import dataclass, field

@dataclass
class Cart${round}:
    items: list[int] = field(default_factory=list)
    def add(self, n): self.items.append(n)

def fill(n: int, cart: Cart${round} | None = None) -> str:
    cart = Cart${round}()
    cart.add(n + ${round})
    return str(cart.items)`,
};

async function sample(browser, page) {
  await page.requestGC();
  await page.waitForTimeout(3000); // Chromium gives a busy worker two seconds before it ends it
  const { megabytes, workers } = await usageOf(browser);
  return { megabytes, workers, frames: page.frames().length };
}

for (const [language, sourceOf] of Object.entries(SOURCES)) {
  test(`${ROUNDS} edit-and-run rounds in ${language}`, async ({ api, browser, endpoint }) => {
    test.setTimeout(1_800_000);
    const samples = [];
    for (let round = 1; round <= ROUNDS; round++) {
      const project = api.project("", {}, { source: { language, code: sourceOf(round) } });
      await api.describe(project);
      await api.check(project);
      endpoint.script(calls(["fill", { n: 1 }]));
      await api.run(project);
      expect(endpoint.results()).toEqual([`[${round + 1}]`]);
      if (round % SAMPLE_EVERY > 0) continue;
      samples.push(await sample(browser, api.page));
      console.log(`${language}, round ${round}:`, samples.at(-1));
    }
    const most = (part, figure) => Math.max(...part.map((taken) => taken[figure]));
    const [early, late] = [samples.slice(0, 3), samples.slice(-3)];
    expect(most(late, "megabytes")).toBeLessThan(most(early, "megabytes") * 1.15);
    expect(most(late, "frames")).toBe(most(early, "frames"));
    expect(most(late, "workers")).toBe(most(early, "workers"));
  });
}
