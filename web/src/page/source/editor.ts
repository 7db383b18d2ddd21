import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { diagnosticCount, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { signal } from "@preact/signals";
import type { Diagnostic } from "loupe";
import { adviceMarks, findingsIn } from "./advice-marks";
import { MODES } from "./modes";
import { recognisingPastes } from "./paste";

/** Set to move the cursor to a line. */
export const revealedLine = signal<{ line: number; column?: number } | undefined>(undefined);

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], color: "var(--syntax-keyword)" },
  { tag: [tags.string, tags.character], color: "var(--syntax-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.typeName, tags.meta], color: "var(--syntax-literal)" },
  { tag: tags.comment, color: "var(--quiet)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "600" },
]);

export function editorState(doc: string, language: string, onChange: (code: string) => void): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      MODES[language] ?? [],
      lineNumbers(),
      lintGutter(),
      adviceMarks,
      recognisingPastes,
      history(),
      highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(colours),
      // Mod-Enter is the page's, to run. Escape and then Tab leaves the editor.
      keymap.of([
        { key: "Mod-Enter", run: () => true },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Source code", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
}

/** Shows the diagnostics, and with them lint's findings. */
export function showDiagnostics(view: EditorView, diagnostics: Diagnostic[]): void {
  const { doc } = view.state;
  const marks = diagnostics.flatMap(({ line, column, severity, message }) => {
    if (!line) return [];
    const { from, to, text } = doc.line(Math.min(line, doc.lines));
    const start = column ? Math.min(from + column - 1, to) : from + Math.max(0, text.search(/\S/));
    return [{ from: start, to: column ? (view.state.wordAt(start)?.to ?? to) : to, severity, message }];
  });
  const all = [...marks, ...findingsIn(view.state)];
  if (all.length + diagnosticCount(view.state) > 0) view.dispatch(setDiagnostics(view.state, all));
}

export function moveTo(view: EditorView, line: number, column = 1): void {
  const { doc } = view.state;
  const { from, to } = doc.line(Math.min(line, doc.lines));
  view.dispatch({ selection: { anchor: Math.min(from + column - 1, to) }, scrollIntoView: true });
  view.focus();
}
