// Small values in Web Storage, each stored as {"version": 1, "value": …}.
import { embedded } from "./embedded";

const VERSION = 1;

type Area = "localStorage" | "sessionStorage";

export function readSetting<Value>(area: Area, name: string): Value | undefined {
  if (embedded) return undefined;
  try {
    const stored = JSON.parse(window[area].getItem(`loupe.${name}`) ?? "null");
    return stored?.version === VERSION ? stored.value : undefined;
  } catch {
    return undefined; // storage is blocked, or holds something else
  }
}

/** Stores a value, or with none removes it. Returns whether the browser allowed that. */
export function writeSetting(area: Area, name: string, value: unknown): boolean {
  if (embedded) return false;
  try {
    // Removed first, so that a refusal cannot leave an older value behind.
    window[area].removeItem(`loupe.${name}`);
    if (value !== undefined) window[area].setItem(`loupe.${name}`, JSON.stringify({ version: VERSION, value }));
    return true;
  } catch {
    return false;
  }
}
