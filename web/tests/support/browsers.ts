// The system's own Firefox and WebKitGTK, behind a few common commands. Playwright drives only its own builds of them.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";
import { Builder, By } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

async function openFirefox(executablePath) {
  const defaultViewport = { width: 1440, height: 900 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport });
  const page = await browser.newPage();
  return {
    visit: (url) => page.goto(url),
    click: (xpath) => page.locator(`::-p-xpath(${xpath})`).click(),
    evaluate: (script, argument) => page.evaluate(script, argument),
    close: () => browser.close(),
  };
}

/** WebKitGTK speaks WebDriver, and needs a screen. */
async function openWebKit(program) {
  const port = await findFreePort("127.0.0.1");
  const screen = ["--auto-servernum", "--server-args=-screen 0 1440x900x24"];
  const server = spawn("xvfb-run", [...screen, program, `--port=${port}`], { detached: true, stdio: "ignore" });
  const stop = () => process.kill(-server.pid);
  try {
    await waitForServer(`http://127.0.0.1:${port}`, 30_000);
    const builder = new Builder().usingServer(`http://127.0.0.1:${port}`);
    const driver = await builder.withCapabilities({ browserName: "MiniBrowser", timeouts: { script: 90_000 } }).build();
    await driver.manage().window().setRect({ width: 1440, height: 900 });
    return {
      visit: (url) => driver.get(url),
      click: (xpath) => driver.findElement(By.xpath(xpath)).click(),
      evaluate: (script, argument) => driver.executeScript(script, argument),
      close: () => driver.quit().finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

/** A browser that is not installed has no program. */
export const OTHER_BROWSERS = [
  { name: "Firefox", program: onPath("firefox-esr", "firefox"), open: openFirefox },
  { name: "WebKit", program: onPath("xvfb-run") && onPath("WebKitWebDriver"), open: openWebKit },
];
