import { messageOf } from "../api/engine/messages";

/** A runner's link to the engine. Messages are those of internal/runner/rpc. */
export interface EngineLink {
  send(message: string): void;
  /** Says why the runner can do no more. */
  died(reason: string): void;
  /** Shows how far long work has come. Only the toolkits are heard. */
  progress(label: string, loaded: number, total: number): void;
}

/**
 * The entry point of a runner's worker. Boot is handed the runner's files, and
 * returns the function that takes the engine's messages.
 */
export function serveRunner(
  boot: (files: Record<string, ArrayBuffer>, engine: EngineLink) => Promise<(message: string) => void>,
): void {
  self.onmessage = async ({ data: files, ports: [port] }: MessageEvent<Record<string, ArrayBuffer>>) => {
    if (!port) return;
    self.onmessage = null;
    let ready = false;
    const send = (message: string) => port.postMessage(message);
    // The first message is "ready", or else the reason why not.
    const died = (reason: string) => send(ready ? JSON.stringify({ method: "died", params: { reason } }) : reason);
    try {
      const progress = (label: string, loaded: number, total: number) => port.postMessage({ label, loaded, total });
      const receive = await boot(files, { send, died, progress });
      port.onmessage = ({ data }: MessageEvent<string>) => receive(data);
      ready = true;
      send("ready");
    } catch (error) {
      died(messageOf(error));
    }
  };
}
