// Takes the manual's screenshots by following its steps. It needs a built site, and ImageMagick to make them small:
//   npx playwright test --project=pictures
import { execFileSync } from "node:child_process";
import { ROOT, sampleIn } from "./support/manual";
import { expect, test } from "./support/playground";

test.use({ viewport: { width: 1440, height: 840 } });

/** Waits until the run has ended and nothing is downloading. */
async function shoot(app, path: string, subject = app.page) {
  await expect(app.button("Stop")).toBeHidden();
  await expect(app.page.getByRole("progressbar")).toHaveCount(0);
  await app.page.mouse.move(0, 0);
  const input = await subject.screenshot({ animations: "disabled" });
  execFileSync("convert", ["png:-", "+dither", "-colors", "255", "-strip", `PNG8:${ROOT}docs/${path}`], { input });
}

async function paste(app, code: string) {
  await app.button("Paste your code").click();
  await app.field("Your code").fill(code);
  await app.button("Show its schema").click();
}

test("the tutorial", async ({ app }) => {
  await expect(app.schema).toContainText("Lint finds");
  await shoot(app, "images/first-run.png");

  await paste(app, sampleIn("tools.py"));
  await expect(app.schema).toContainText("cancel_delivery");
  await app.ask("Where is parcel P-17?");
  await expect(app.trace).toContainText(/Oslo.*Completed/s);
  await shoot(app, "screenshot.png");

  await app.button("Edit result").click();
  await app.field("New result").fill("The parcel is lost.");
  await app.button("Fork and continue").click();
  await expect(app.trace).toContainText(/lost.*Completed/s);

  await app.schema.getByRole("article", { name: "cancel_delivery" }).getByRole("button", { name: "Options" }).click();
  await app.field("Pause").selectOption("for approval");
  await app.button("New session").click();
  await app.ask("Cancel the delivery of parcel P-17.");
  await expect(app.button("Approve")).toBeVisible();
  await shoot(app, "images/approval.png", app.trace);
});

test("a log", async ({ app }) => {
  await app.button("Paste a log").first().click();
  await app.field("Log").fill(sampleIn("log.json"));
  await app.button("Open as a new project").click();
  await expect(app.trace).toContainText("hold_parcel");
  await shoot(app, "images/log.png", app.trace);
});

test("an experiment", async ({ app }) => {
  await app.page.getByRole("banner").getByText("Experiments").click();
  const results = app.page.getByRole("region", { name: "Results" });
  await expect(results.getByRole("table").first()).toBeVisible();
  await shoot(app, "images/experiment.png", results);
});

test("a lesson", async ({ app, site }) => {
  await app.page.goto(`${site.url}?anew#lesson=the-loop`);
  await app.page.getByRole("heading", { name: /The loop/ }).waitFor();
  await app.button("Run").click();
  await expect(app.trace).toContainText("Completed");
  await shoot(app, "images/lesson.png");
});
