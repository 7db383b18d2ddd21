import { tell } from "../../document/alerts";
import { languageNamed } from "../../document/starters";

// An address may have an & of its own, so the fragment is not read as a query.
const LINK = /^#lesson=(.*?)(?:&language=(\w*))?$/;

export function lessonLink(from: string, language: string): string {
  return new URL(`#lesson=${from}${language === languageNamed().name ? "" : `&language=${language}`}`, location.href)
    .href;
}

/** Opens the lesson that the page's address names, now and whenever that changes. */
export async function followLessonLinks(): Promise<void> {
  addEventListener("hashchange", follow);
  await follow();
}

async function follow(): Promise<void> {
  const [, from, language] = LINK.exec(location.hash) ?? [];
  if (from === undefined) return;
  const code = await import("./open").catch(() => tell("The lesson could not be downloaded. Reload to try again."));
  // After a failure the link stays, so that a reload tries again.
  if (await code?.openLesson(from, language)) history.replaceState(null, "", location.pathname + location.search);
}
