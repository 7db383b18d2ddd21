// The ways in which weights get into the store. wllama's own downloader cannot resume, checks no hash, and needs https.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { getHFModelSource } from "@wllama/wllama";
import { wholeBody } from "../download";
import { messageOf } from "../engine/messages";
import type { Progress } from "../options";
import { LOCAL_KIND } from "./kind";
import { MANIFEST, type Manifest, PIECE_SIZE, PUBLISHED, piecePath } from "./sources";
import { contentOf, entryOf, forget, keep } from "./store";
import type { DownloadInfo } from "./types";

/** WebAssembly's memory ends at 4 GB, and the context needs some of it. */
const LARGEST_FILE = 3 * 2 ** 30;

interface Source extends Omit<Manifest, "version">, Pick<DownloadInfo, "from"> {
  fetchPiece(offset: number, size: number, init: RequestInit): Promise<Response>;
}

/** This worker's script is in assets/. */
const inSite = (path: string) => new URL(`../${path}`, location.href);

async function source(): Promise<Source> {
  const response = await fetch(inSite(MANIFEST), { cache: "no-cache" }).catch(() => undefined);
  if (!response || response.status >= 500) throw new Error("this site cannot be reached, to ask it for the weights");
  // Some hosts answer a missing file with a page.
  const manifest: Manifest | undefined = await response.json().catch(() => undefined);
  if (manifest?.version !== 1) return publisher();
  return {
    ...manifest,
    from: "site",
    fetchPiece: (offset, _, init) => fetch(inSite(piecePath(manifest, offset)), init),
  };
}

function publisher(): Source {
  const { repo, file, revision, size, sha256 } = PUBLISHED;
  let url: string | undefined;
  async function fetchPiece(offset: number, size: number, init: RequestInit): Promise<Response> {
    url ??= (await getHFModelSource({ repo, file })).url.replace("/resolve/main/", `/resolve/${revision}/`);
    const headers = { range: `bytes=${offset}-${offset + size - 1}` };
    const response = await fetch(url, { ...init, headers, credentials: "omit", referrerPolicy: "no-referrer" });
    if (response.status !== 200) return response;
    await response.body?.cancel();
    throw new Error("the server, or a proxy on the way, does not send parts of files");
  }
  return { size, sha256, pieceSize: PIECE_SIZE, from: "publisher", fetchPiece };
}

export async function downloadInfo(): Promise<DownloadInfo> {
  const { size, from } = await source();
  return { id: LOCAL_KIND.localID, size, from };
}

export async function download(signal: AbortSignal, report: (progress: Progress) => void): Promise<void> {
  const id = LOCAL_KIND.localID;
  const entry = await entryOf(id);
  if (entry?.ready) return;
  const { size, sha256: wanted, pieceSize, fetchPiece } = await source();
  let received = entry?.sha256 === wanted ? entry.received : 0;
  await requireRoom(size - received);
  while (received < size) {
    const length = Math.min(pieceSize, size - received);
    let loaded = received;
    const count = (bytes: number) => {
      loaded += bytes;
      report({ label: id, loaded, total: size });
    };
    const piece = await fetchPiece(received, length, { signal, cache: "no-store" })
      .then((response) => wholeBody(response, length, count))
      .catch((error) => {
        throw new Error(
          `the download stopped (${messageOf(error)}). What has come is kept, and it can go on from there`,
        );
      });
    const ready = received + length === size;
    // All is read back, since another tab may have deleted a part of it meanwhile.
    if (ready && (await hashOf(new Blob([(await contentOf(id)).slice(0, received), piece]))) !== wanted) {
      await forget(id);
      throw new Error("the download does not have the right hash, so it has been deleted. Try again");
    }
    signal.throwIfAborted();
    received += length;
    await keep({ id, size, received, ready, sha256: wanted }, piece);
  }
}

async function hashOf(content: Blob): Promise<string> {
  const hash = sha256.create();
  for (let at = 0; at < content.size; at += PIECE_SIZE)
    hash.update(new Uint8Array(await content.slice(at, at + PIECE_SIZE).arrayBuffer()));
  return bytesToHex(hash.digest());
}

/** Where the browser tells, which on plain http it does not. */
async function requireRoom(bytes: number): Promise<void> {
  const { quota = Number.POSITIVE_INFINITY, usage = 0 } = (await navigator.storage?.estimate()) ?? {};
  const megabytes = (count: number) => `${Math.ceil(count / 2 ** 20)} MB`;
  if (bytes > quota - usage)
    throw new Error(
      `the weights need ${megabytes(bytes)}, and this browser's storage has ${megabytes(quota - usage)} left`,
    );
}

/** Returns the file's id, which is its name without the ending. */
export async function add(file: File, mustLoad: (content: Blob) => Promise<void>): Promise<string> {
  if ((await file.slice(0, 4).text()) !== "GGUF") throw new Error(`${file.name} is not a GGUF file`);
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large for a page's memory; the limit is 3 GB`);
  await requireRoom(file.size);
  await mustLoad(file);
  const id = file.name.replace(/(?<=.)\.gguf$/i, "");
  await keep({ id, size: file.size, received: file.size, ready: true }, file);
  return id;
}
