/**
 * The controls and labels of the page, or of its open dialog, that are cut off sideways, lie over one another, or are
 * smaller than a target should be.
 */
export function layoutFaults(page, smallestTarget = 24): Promise<string[]> {
  return page.evaluate((smallestTarget) => {
    const root = document.querySelector("dialog[open], :popover-open") ?? document.body;
    const nameOf = (element) => (element.ariaLabel ?? (element.textContent || element.outerHTML)).trim().slice(0, 40);
    const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
    const seen = [];
    for (const element of root.querySelectorAll("button, select, input, textarea, summary, h1, h3, .badge, nav a")) {
      const box = element.getBoundingClientRect();
      if (!element.checkVisibility() || element.closest(".sideways") || box.width <= 1) continue;
      let { top, bottom } = box;
      for (let parent = element.parentElement; root.contains(parent); parent = parent.parentElement) {
        if (getComputedStyle(parent).overflow === "visible" && parent !== root) continue;
        const frame = parent.getBoundingClientRect();
        if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`${nameOf(element)} is cut off`);
        [top, bottom] = [Math.max(top, frame.top), Math.min(bottom, frame.bottom)];
      }
      if (element.matches("button:not(.clipped)") && element.scrollWidth > element.clientWidth + 1)
        faults.push(`${nameOf(element)} does not fit its button`);
      const target = (element.closest("label") ?? element).getBoundingClientRect();
      const isControl = element.matches("button, select, input:not([type=checkbox], [type=radio]), summary");
      if (isControl && target.height < smallestTarget - 0.5) faults.push(`${nameOf(element)} is too small to press`);
      for (const other of seen) {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(bottom, other.bottom) - Math.max(top, other.top);
        if (across > 1 && down > 1 && !other.element.contains(element))
          faults.push(`${nameOf(element)} lies over ${nameOf(other.element)}`);
      }
      seen.push({ element, left: box.left, right: box.right, top, bottom });
    }
    return faults;
  }, smallestTarget);
}
