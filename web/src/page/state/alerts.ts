import { signal } from "@preact/signals";

/** Messages about the page itself, which stay until they are dismissed. */
export const alerts = signal<string[]>([]);

export function tell(message: string): void {
  if (!alerts.peek().includes(message)) alerts.value = [...alerts.peek(), message];
}

export function dismiss(message: string): void {
  alerts.value = alerts.peek().filter((other) => other !== message);
}
