// Inflates one xz file, which browsers cannot do by themselves.
import { XzReadableStream } from "xz-decompress";
import { messageOf } from "./messages";

self.onmessage = ({ data }: MessageEvent<Blob>) =>
  new Response(new XzReadableStream(data.stream()))
    .blob()
    .catch(messageOf)
    .then((inflatedOrReason) => postMessage(inflatedOrReason));
