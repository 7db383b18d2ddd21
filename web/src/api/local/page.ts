// The worker's line to loupe.js, which its frame hands it when it asks.
import type { FromWorker } from "./messages";

export const page = new Promise<MessagePort>((resolve) => {
  self.onmessage = ({ ports: [port] }) => port && resolve(port);
  postMessage("started");
});

export function tell(message: FromWorker, ports: MessagePort[] = []): void {
  void page.then((port) => port.postMessage(message, ports));
}
