import { signal } from "@preact/signals";

export interface Alert {
  message: string;
  /** An offer that goes with it. Taking that dismisses the alert. */
  action?: { label: string; take(): unknown };
}

/** Messages about the page itself, which stay until they are dismissed. */
export const alerts = signal<Alert[]>([]);

export function tell(message: string, action?: Alert["action"]): void {
  if (!alerts.peek().some((other) => other.message === message)) alerts.value = [...alerts.peek(), { message, action }];
}

export function dismiss(alert: Alert): void {
  alerts.value = alerts.peek().filter((other) => other !== alert);
}
