import { effect, signal } from "@preact/signals";
import { readSetting, writeSetting } from "../../document/settings";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (system.matches ? "dark" : "light");

export const theme = signal(readSetting<Theme>("localStorage", "theme") ?? systemTheme());

export function toggleTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  // Choosing what the system prefers goes back to following it.
  writeSetting("localStorage", "theme", theme.value === systemTheme() ? undefined : theme.value);
}

export function followTheme(): void {
  system.addEventListener("change", () => {
    theme.value = readSetting<Theme>("localStorage", "theme") ?? systemTheme();
  });
  effect(() => {
    document.documentElement.style.colorScheme = theme.value;
  });
}
