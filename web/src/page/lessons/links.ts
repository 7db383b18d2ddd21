import { tell } from "../../document/alerts";
import { embedded } from "../../document/embedded";
import { languageNamed } from "../../document/starters";

// An address may have an & of its own, so the fragment is not read as a query.
const LINK = /^#lesson=(.*?)(?:&language=(\w*))?$/;

/** From an embed, it leads to the page itself: the frame shows nothing without its host. */
export function lessonLink(from: string, language: string): string {
  const fragment = `#lesson=${from}${language === languageNamed().name ? "" : `&language=${language}`}`;
  return new URL(embedded ? `./${fragment}` : fragment, location.href).href;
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
