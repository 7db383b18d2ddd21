import type { Transport } from "../engine/exchange";
import { callThrough } from "./messages";

/** Makes the model's worker look like an endpoint. A failure before the first event is that of the request. */
export function localTransport(send: (body: string, port: MessagePort) => void): Transport {
  return ({ body, signal }) =>
    new Promise((resolve, reject) => {
      const events = new ReadableStream<string>({
        start(stream) {
          const onProgress = (event: string) => {
            stream.enqueue(event);
            resolve({ status: 200, header: { "content-type": "text/event-stream" }, body: events });
          };
          callThrough<"complete">((port) => send(new TextDecoder().decode(body), port), { signal, onProgress }).then(
            () => stream.close(),
            (error) => {
              reject(error);
              stream.error(error);
            },
          );
        },
      }).pipeThrough(new TextEncoderStream());
    });
}
