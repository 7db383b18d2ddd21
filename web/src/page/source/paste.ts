// Pasted code brings its language with it.
import { EditorView } from "@codemirror/view";
import { tell } from "../../document/alerts";
import { Document } from "../../document/document";
import { show } from "../../document/library";
import { languageNamed, STARTER_PROMPT } from "../../document/starters";
import { loupe } from "../state/engine";
import { changeProject, code, language, mayRun, project, projectID, record, switchLanguage } from "../state/project";

/** Takes the source as it was before and after the paste. */
async function recognise(pasted: string, before: string, after: string): Promise<void> {
  const [id, from] = [projectID.value, language.value];
  const found = await loupe.detect(pasted);
  if (!found.language || id !== projectID.value || code.value !== after) return;
  const { name, title, starter, frameworks } = languageNamed(found.language);
  const framework = frameworks?.find(({ id }) => id === found.framework);
  if (name === from) {
    // A script brings its own prompt, which the starter's must not hide.
    if (framework && project.value.prompt === STARTER_PROMPT) changeProject({ prompt: undefined });
    return;
  }

  changeProject({ source: { language: from, code: before } });
  const what = `The pasted code is ${title}${framework ? `, for ${framework.title}` : ""}`;
  const shelved = record.value.shelf.sources?.[name];
  if (!shelved?.trim() || shelved === starter) {
    switchLanguage(name, pasted);
    tell(`${what}. Your ${languageNamed(from).title} source is kept under its own button.`);
    return;
  }
  const model = mayRun.value ? project.value.model : undefined;
  await show(new Document({ project: { version: 1, source: { language: name, code: pasted }, model } }));
  changeProject({});
  tell(`${what}, of which that project has a source already. So this is a new project, and both are under Saved.`);
}

/** Text that is pasted into the middle of a line belongs there, whatever it looks like. */
export const recognisingPastes = EditorView.updateListener.of(({ transactions, startState, state, changes }) => {
  if (!transactions.some((transaction) => transaction.isUserEvent("input.paste"))) return;
  changes.iterChanges((from, _to, _from, _end, inserted) => {
    if (startState.doc.lineAt(from).from !== from) return;
    recognise(inserted.toString(), startState.doc.toString(), state.doc.toString()).catch(() => {
      // The engine is not to be had, which the Schema pane says. The paste stays as it is.
    });
  });
});
