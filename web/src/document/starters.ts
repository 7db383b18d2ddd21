import type { Project } from "loupe";
import { LANGUAGES } from "../api/languages.gen";

export const STARTER_PROMPT = "When will order ORD-123 arrive?";

/** A project with no language, or with one that this release lacks, is shown as the first. */
export const languageNamed = (name?: string) => LANGUAGES.find((each) => each.name === name) ?? LANGUAGES[0];

export function starterProject(): Project {
  const { name, starter } = languageNamed();
  return { version: 1, source: { language: name, code: starter }, prompt: STARTER_PROMPT };
}
