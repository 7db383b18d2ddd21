// What runs of a program for an SDK is tested natively, in package gointerp. These show that the page does the same.
import { readFileSync } from "node:fs";
import { writeLink } from "../src/page/share/link";
import { expect, test } from "./support/playground";
import { calls, says } from "./support/servers";

const program = (sdk) =>
  readFileSync(new URL(`../../internal/source/golang/gointerp/testdata/${sdk}/main.go`, import.meta.url), "utf8");

test("a shared program for an SDK waits to be allowed, and then runs", async ({ app, site, endpoint }) => {
  const source = { language: "go", code: program("mcp") };
  await app.page.goto(site.url + (await writeLink(JSON.stringify({ version: 1, source, model: endpoint.model }))));
  await expect(app.schema).toContainText("once you allow it");
  await app.button("Allow it to run").click();
  await expect(app.schema).toContainText("All of these must occur.", { timeout: 60_000 });
  endpoint.script(calls(["greet", { name: "Ann" }]), says("Done."));
  await app.ask("Greet Ann.");
  await expect(app.trace).toContainText(/Welcome, Ann: visit 1.*Completed/s, { timeout: 60_000 });

  await app.write(program("adk").replace('Name: "price",', 'Name: "price", RequireConfirmation: true,'));
  await expect(app.schema).toContainText("The kind, such as rye.");
  endpoint.script(calls(["price", { bread: "rye", loaves: 2 }]), says("Done."));
  await app.ask("Two of rye.");
  await app.button("Approve").click();
  await expect(app.trace).toContainText(/"pence": ?500.*Completed/s);
});

test("only code that uses time zones or HTTP downloads them", async ({ api, site }) => {
  const zoned = `import "time"
func Offset() string { zone, _ := time.LoadLocation("Asia/Tokyo"); return time.Unix(0, 0).In(zone).Format("-07:00") }`;
  const full = () => site.served.filter((path) => path.startsWith("assets/gorunner-"));
  await api.page.reload();
  site.served.length = 0;
  expect((await api.call(api.project("func One() int { return 1 }"), "one", {})).result).toBe("1");
  expect(full()).toEqual([]);
  expect((await api.call(api.project(zoned), "offset", {})).result).toBe("+09:00");
  expect(full()).toHaveLength(1);
});
