import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { diagnostics } from "../state/description";
import { changeProject, code, language, switchLanguage } from "../state/project";
import { Switch } from "../ui/Switch";
import { editorState, moveTo, revealedLine, showDiagnostics } from "./editor";
import { Problems } from "./Problems";

export function SourcePane() {
  return (
    <section class="pane source" aria-labelledby="source-title">
      <header>
        <h2 id="source-title">Source</h2>
        <Switch
          label="Language"
          choices={{ go: "Go", python: "Python" }}
          chosen={language.value}
          onChoose={switchLanguage}
        />
      </header>
      <Editor />
      <Problems list={diagnostics.value.filter(({ line }) => line)} />
    </section>
  );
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
    const stops = [
      effect(() => {
        if (code.value === shown.code && language.value === shown.language) return;
        shown = { language: language.value, code: code.value };
        view.setState(editorState(shown.code, shown.language, onChange));
      }),
      effect(() => {
        const found = diagnostics.value;
        queueMicrotask(() => showDiagnostics(view, found)); // the editor may be in the middle of an update
      }),
      effect(() => {
        const line = revealedLine.value?.line;
        if (line) requestAnimationFrame(() => moveTo(view, line)); // once a narrow screen has shown the pane
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      view.destroy();
    };
  }, []);
  return <div class="editor" ref={parent} />;
}
