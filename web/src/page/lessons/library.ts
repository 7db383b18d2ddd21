// Fetches lessons: the site's own by name, and any other by its address.
import { messageOf } from "../../api/engine/messages";
import { decodeLesson, type LessonProject, type Listing, readLesson } from "./format";

const MAX_BYTES = 1 << 20;
const TIMEOUT_SECONDS = 15;

/** Anything else is an address, which may be relative to the page. */
export const isSiteLesson = (from: string) => /^[\w-]*$/.test(from);

async function fetchText(address: string): Promise<string> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const unreachable = () => {
    throw new Error(
      signal.aborted
        ? `its host took longer than ${TIMEOUT_SECONDS} seconds`
        : "it could not be fetched. Check the connection. Another site must also allow this one to read the file (CORS)",
    );
  };
  const response = await fetch(address, { signal, cache: "no-cache" }).catch(unreachable);
  if (!response.ok) throw new Error(`its host answered with status ${response.status}`);
  const body = await response.blob().catch(unreachable);
  if (body.size > MAX_BYTES) throw new Error("it is larger than the limit of 1 MB");
  return decodeLesson(await body.arrayBuffer());
}

export async function listLessons(): Promise<Listing[]> {
  return JSON.parse(await fetchText("lessons/index.json")).lessons;
}

/** Throws an error whose message says why the lesson cannot be had. */
export async function fetchLesson(from: string): Promise<LessonProject> {
  if (!isSiteLesson(from)) return readLesson(await parse(await fetchText(from)));
  const names = (await listLessons()).map(({ name }) => name);
  if (!names.includes(from)) throw new Error(`this site has only ${names.join(", ")}`);
  return readLesson(JSON.parse(await fetchText(`lessons/${from}.json`)));
}

/** JSON is YAML too. */
async function parse(text: string): Promise<unknown> {
  if (text.trimStart().startsWith("<")) throw new Error("it is a web page. Link to the raw file instead");
  const yaml = await import("yaml");
  try {
    return yaml.parse(text);
  } catch (error) {
    throw new Error(`it is neither JSON nor YAML (${messageOf(error).split(":\n")[0]})`);
  }
}
