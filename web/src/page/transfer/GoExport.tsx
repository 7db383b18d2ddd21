import type { GoFile, GoProgram } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { accessOptions } from "../state/access";
import { diagnostics } from "../state/description";
import { loupe } from "../state/engine";
import { project } from "../state/project";
import { Code } from "../ui/Code";
import { CopyButton, download } from "../ui/exits";
import { Switch } from "../ui/Switch";
import { Notes } from "./Notes";

async function saveZip(files: GoFile[]): Promise<void> {
  const { strToU8, zipSync } = await import("fflate");
  const entries = Object.fromEntries(files.map(({ name, text }) => [`agent/${name}`, strToU8(text)]));
  download("agent.zip", new Uint8Array(zipSync(entries)), "application/zip");
}

export function GoExport() {
  const [program, setProgram] = useState<GoProgram>();
  const [failure, setFailure] = useState("");
  const [shown, setShown] = useState("main.go");
  const fail = (error: unknown) => setFailure(messageOf(error));
  useEffect(() => {
    accessOptions()
      .then((options) => loupe.exportGo(project.peek(), options))
      .then(setProgram, fail);
  }, []);

  const alert = failure && (
    <p class="failure" role="alert">
      {failure}
    </p>
  );
  if (!program) return alert || <p class="quiet">Writing the program…</p>;
  // Export reads only the syntax, so it does not see what the compiler has found.
  const errors = diagnostics.value.filter(({ severity }) => severity === "error");
  const text = program.files.find(({ name }) => name === shown)?.text ?? "";
  return (
    <>
      <p class="quiet">
        Unpack it beside a checkout of Loupe named <code>loupe</code>, and run <code>go mod tidy && go run .</code> with
        the key in <code>LLM_API_KEY</code>. There the source runs outside the sandbox, with your files and network.
      </p>
      <Notes notes={[...errors.map(({ message }) => `The project has an error: ${message}`), ...program.notes]} />
      <div class="row">
        <button type="button" class="primary" onClick={() => saveZip(program.files).catch(fail)}>
          Download agent.zip
        </button>
        <CopyButton label={`Copy ${shown}`} text={() => text} />
      </div>
      {alert}
      <Switch
        label="File"
        choices={Object.fromEntries(program.files.map(({ name }) => [name, name]))}
        chosen={shown}
        onChoose={setShown}
      />
      <div class="card go-file">
        <Code key={shown} text={text} plain />
      </div>
    </>
  );
}
