import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { LANGUAGES } from "../../api/languages.gen";
import { type Part, pointedParts, revealedPart } from "../schema/lighting";
import { advice } from "../state/advice";
import { diagnostics } from "../state/description";
import { changeProject, code, language, switchLanguage } from "../state/project";
import { Switch } from "../ui/Switch";
import { light, markAdvice, positionOf } from "./advice-marks";
import { editorState, moveTo, revealedLine, showDiagnostics } from "./editor";
import { Problems } from "./Problems";

export function SourcePane() {
  return (
    <section class="pane source" aria-labelledby="source-title">
      <header>
        <h2 id="source-title">Source</h2>
        <Switch
          label="Language"
          choices={Object.fromEntries(LANGUAGES.map(({ name, title }) => [name, title]))}
          chosen={language.value}
          onChoose={switchLanguage}
        />
      </header>
      <Editor />
      <Problems list={diagnostics.value.filter(({ line }) => line)} />
    </section>
  );
}

function reveal(view: EditorView, part: Part, edit: boolean): void {
  const position = positionOf(view.state, part);
  if (position === undefined) return;
  const { number, from } = view.state.doc.lineAt(position);
  if (edit) revealedLine.value = { line: number, column: position - from + 1 };
  else view.dispatch({ effects: EditorView.scrollIntoView(position) });
}

function Editor() {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const view = new EditorView({ parent: parent.current ?? undefined });
    let shown = { language: "", code: "" };
    const onChange = (typed: string) => {
      shown = { ...shown, code: typed };
      changeProject({ source: shown });
    };
    // A signal may change in the middle of the editor's own update, when it takes no other.
    const soon = queueMicrotask;
    const stops = [
      effect(() => {
        if (code.value === shown.code && language.value === shown.language) return;
        shown = { language: language.value, code: code.value };
        view.setState(editorState(shown.code, shown.language, onChange));
      }),
      effect(() => {
        const given = advice.value;
        soon(() => {
          if (given?.code !== shown.code) return;
          markAdvice(view, given);
          showDiagnostics(view, diagnostics.value);
        });
      }),
      effect(() => {
        const parts = pointedParts.value;
        soon(() => light(view, parts));
      }),
      effect(() => {
        const part = revealedPart.value;
        if (part) soon(() => reveal(view, part, part.edit));
      }),
      effect(() => {
        const found = diagnostics.value;
        soon(() => showDiagnostics(view, found));
      }),
      effect(() => {
        const { line, column } = revealedLine.value ?? {};
        if (line) requestAnimationFrame(() => moveTo(view, line, column)); // once a narrow screen has shown the pane
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      view.destroy();
    };
  }, []);
  return <div class="editor" ref={parent} />;
}
