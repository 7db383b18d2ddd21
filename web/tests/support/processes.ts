// What the browser's processes use, all together. The memory is read from /proc, and so needs Linux.
import { readFileSync } from "node:fs";

export async function usageOf(browser) {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  const { targetInfos } = await devtools.send("Target.getTargets");
  await devtools.detach();
  const sum = (figureOf) => processInfo.reduce((total, process) => total + figureOf(process), 0);
  // The proportional size counts a shared page once.
  const kilobytesOf = ({ id }) =>
    Number(readFileSync(`/proc/${id}/smaps_rollup`, "utf8").match(/Pss: +(\d+)/)?.[1] ?? 0);
  return {
    cpuSeconds: sum(({ cpuTime }) => cpuTime),
    megabytes: Math.round(sum(kilobytesOf) / 1024),
    workers: targetInfos.filter(({ type }) => type === "worker").length,
  };
}
