import type { Imported } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { loupe } from "../state/engine";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { Field } from "../ui/fields";
import { ImportChoices } from "./ImportChoices";

const MAX_BYTES = 16 << 20;

/** The text may hold a key, so it lives only in this dialog's state. */
export function ImportDialog({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  const [read, setRead] = useState<{ text: string; found: Imported }>();
  const refuse = (error: unknown) => setRead({ text, found: { tools: [], error: messageOf(error) } });

  useEffect(() => {
    let current = true;
    if (text.trim()) {
      loupe.importTools(text).then(
        (found) => current && setRead({ text, found }),
        (error) => current && refuse(error),
      );
    }
    return () => {
      current = false;
    };
  }, [text]);

  async function open(files: File[]): Promise<void> {
    if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES)
      throw new Error("That is more than the limit of 16 MB.");
    setText((await Promise.all(files.map((file) => file.text()))).join("\n"));
  }

  const found = text.trim() || read?.text === text ? read?.found : undefined;
  return (
    <Dialog title="Import tools" help="your-code" onClose={onClose}>
      <Field
        label="Tool definitions"
        hint="An OpenAI tools array, a request as JSON or as a curl command, Anthropic tools, or an MCP tools/list result."
      >
        {(attributes) => (
          <textarea
            {...attributes}
            class="mono"
            rows={7}
            autofocus
            spellcheck={false}
            autocomplete="off"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        )}
      </Field>
      <div class="row">
        <FileButton label="Open a file" onFiles={(files) => void open(files).catch(refuse)} />
      </div>
      {found?.error && (
        <p class="failure" role="alert">
          {found.error}
        </p>
      )}
      {found && !found.error && <ImportChoices found={found} ready={read?.text === text} />}
    </Dialog>
  );
}
