/** Starts noting the page's main-thread tasks of over 50 ms. The returned function says what they were. */
export async function watchLongTasks(page) {
  await page.evaluate(() => {
    window.longTasks = [];
    const note = (list) => window.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  const from = Date.now();
  return async () => {
    const ms = Date.now() - from;
    await page.waitForTimeout(1000); // for the last drawing and saving
    const tasks = await page.evaluate(() => window.longTasks);
    return `${ms} ms, ${tasks.length} tasks over 50 ms, longest ${Math.max(0, ...tasks)} ms`;
  };
}
