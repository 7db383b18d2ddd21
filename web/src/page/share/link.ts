// A link's fragment is #p=<version>.<length of data>.<data>, and data is the project file in zlib and base64url.
// The length tells a cut link from a damaged one, and lets punctuation follow it; zlib's checksum finds the damage.
import { fromByteArray, toByteArray } from "base64-js";
import { MAX_PROJECT_BYTES, readFile, TOO_LARGE } from "./file";

const VERSION = 1;

/** A slice inflates at once, to at most a thousand times its size, so this bounds the work past the limit. */
const SLICE_BYTES = 2048;

const CUT = "it is cut short";
const ADVICE = "Ask for it again, or for the project as a file";

export async function writeLink(json: string): Promise<string> {
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const data = fromByteArray(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#p=${VERSION}.${data.length}.${data}`;
}

/** The JSON value in a fragment. An error's message completes "The link was not opened: …". */
export async function readLink(fragment: string): Promise<unknown> {
  const damaged = new Error(`it is damaged. ${ADVICE}`);
  const version = Number(/^#p=(\d{1,4})\./.exec(fragment)?.[1]);
  if (version > VERSION) throw new Error(`it has version ${version}, which is newer than this Loupe can open`);
  if (/^#p=(\d+(\.\d*)?)?$/.test(fragment)) throw new Error(`${CUT}. ${ADVICE}`);
  const [, length, rest] = /^#p=1\.(\d{1,9})\.(.*)$/s.exec(fragment) ?? [];
  if (!length || rest === undefined) throw damaged;

  const data = rest.replace(/%(20|0A|0D)|\s/gi, "").slice(0, Number(length)); // mail wraps long lines
  if (data.length < Number(length)) throw new Error(`${CUT}, at ${data.length} of ${length} characters. ${ADVICE}`);
  const file = await inflate(data).catch(() => Promise.reject(damaged));
  if (!file) throw new Error(TOO_LARGE);
  return readFile(file);
}

/** Gives up, with undefined, as soon as the limit is passed. */
async function inflate(data: string): Promise<Blob | undefined> {
  const bytes = toByteArray(data.padEnd(Math.ceil(data.length / 4) * 4, "=")) as Uint8Array<ArrayBuffer>;
  let at = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(stream) {
      if (at >= bytes.length) return stream.close();
      stream.enqueue(bytes.subarray(at, at + SLICE_BYTES));
      at += SLICE_BYTES;
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces: BlobPart[] = [];
  for (let size = 0; size <= MAX_PROJECT_BYTES; ) {
    const { value } = await reader.read();
    if (!value) return new Blob(pieces);
    pieces.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}
