// Takes every key out of a project before it goes into a backup, also those that the user has had saved in the browser.
import { isDistinctive, keysIn, keysInText, MASK, withoutKeys } from "../../document/keys";
import type { Snapshot } from "../../document/snapshot";
import { parseExactly } from "../../document/values";

export interface Scrubbed {
  snapshot: Snapshot;
  /** What is no longer as it is in the browser, each completing "A key was found, so …". */
  changes: string[];
}

/** A key becomes a mark. Where that cannot be done, what holds it is left out. */
export function scrub({ files, replaced, ...written }: Snapshot, entered: string[]): Scrubbed {
  const known = [...entered, ...keysIn(written.record.project).map(({ key }) => key)];
  const changes: string[] = [];
  const json = withoutKeys(written, known);
  if (json !== JSON.stringify(written)) changes.push(`${MASK} stands in its place`);
  const { sessions: all, ...rest } = parseExactly<typeof written>(json);

  const sessions = all.filter(({ record, events }) => {
    // What remains is a key that was streamed in pieces, or is in an attached file.
    const isClean = !keysIn({ version: 1, recording: events }, known).some(({ key }) => isDistinctive(key));
    if (!isClean) changes.push(`the session “${record.title}” is left out`);
    return isClean;
  });

  const scrubFile = ([name, data]: [string, Uint8Array]): [string, Uint8Array][] => {
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(data);
    // Without its zeros, text in UTF-16 can be searched too.
    const keys = keysInText(text.replaceAll("\0", ""), known).filter(isDistinctive);
    if (keys.length === 0) return [[name, data]];
    const isUTF8 = !/[\0\ufffd]/.test(text);
    changes.push(isUTF8 ? `${MASK} stands in its place in ${name}` : `${name} is left out`);
    const masked = keys.sort((a, b) => b.length - a.length).reduce((left, key) => left.replaceAll(key, MASK), text);
    return isUTF8 ? [[name, new TextEncoder().encode(masked)]] : [];
  };
  const scrubAll = (named: Snapshot["files"]) => Object.fromEntries(Object.entries(named).flatMap(scrubFile));
  return { snapshot: { ...rest, sessions, files: scrubAll(files), replaced: scrubAll(replaced) }, changes };
}
