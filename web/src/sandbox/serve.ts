import { messageOf } from "../api/engine/messages";

/** A runner's link to the engine. Messages are those of internal/runner/rpc. */
export interface EngineLink {
  send(message: string): void;
  /** Says why the runner can do no more. */
  died(reason: string): void;
  /** Shows how far long work has come. Only the toolkits are heard. */
  progress(label: string, loaded: number, total: number): void;
  /** Gets archives that the runner's index lists. They come from the site, and not through the engine. */
  download(names: string[]): Promise<ArrayBuffer[]>;
}

function download(site: MessagePort, names: string[]): Promise<ArrayBuffer[]> {
  const { port1: answer, port2 } = new MessageChannel();
  site.postMessage(names, [port2]);
  return new Promise<ArrayBuffer[]>((resolve, reject) => {
    answer.onmessage = ({ data }) => (typeof data === "string" ? reject(new Error(data)) : resolve(data));
  }).finally(() => answer.close());
}

/**
 * The entry point of a runner's worker. Boot is handed the runner's files, and
 * returns the function that takes the engine's messages.
 */
export function serveRunner(
  boot: (files: Record<string, ArrayBuffer>, engine: EngineLink) => Promise<(message: string) => void>,
): void {
  self.onmessage = async ({ data: files, ports: [port, site] }: MessageEvent<Record<string, ArrayBuffer>>) => {
    if (!port || !site) return;
    self.onmessage = null;
    let ready = false;
    const send = (message: string) => port.postMessage(message);
    // The first message is "ready", or else the reason why not.
    const died = (reason: string) => send(ready ? JSON.stringify({ method: "died", params: { reason } }) : reason);
    try {
      const progress = (label: string, loaded: number, total: number) => port.postMessage({ label, loaded, total });
      const receive = await boot(files, { send, died, progress, download: (names) => download(site, names) });
      port.onmessage = ({ data }: MessageEvent<string>) => receive(data);
      ready = true;
      send("ready");
    } catch (error) {
      died(messageOf(error));
    }
  };
}
