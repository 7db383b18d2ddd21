import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { LANGUAGES } from "../../api/languages.gen";
import { Document } from "../../document/document";
import { current, ownModel, show } from "../../document/library";
import { loupe } from "../state/engine";
import { pane } from "../state/view";
import { Dialog } from "../ui/Dialog";
import { Field, SelectField, submitting } from "../ui/fields";
import { ManualLink } from "../ui/ManualLink";

const TITLES = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(LANGUAGES.map(({ title }) => title));

/** Opens pasted code as a project of its own, in the language that it is found to be in. */
export function PasteDialog({ onClose }: { onClose(): void }) {
  const [code, setCode] = useState("");
  const [chosen, setChosen] = useState("");
  const [fault, setFault] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);

  async function open(): Promise<void> {
    const language = chosen || (await loupe.detect(code)).language;
    if (!language) throw new Error(`This does not look like ${TITLES}. If it is, choose its language below.`);
    await show(new Document({ project: { version: 1, source: { language, code }, model: ownModel() } }));
    current.value.amend({}); // it is the visitor's own work, and so is saved
    pane.value = "schema";
    onClose();
  }

  return (
    <Dialog title="Paste your code" onClose={onClose}>
      <form class="stack" onSubmit={submitting(() => open().catch((error) => setFault(messageOf(error))))}>
        <Field
          label="Your code"
          hint={`Plain functions or a whole agent script, in ${TITLES}. It stays in this browser.`}
          fault={fault}
        >
          {(attributes) => (
            <textarea
              {...attributes}
              ref={box}
              class="mono"
              rows={14}
              spellcheck={false}
              value={code}
              onInput={(event) => void [setCode(event.currentTarget.value), setFault(undefined)]}
            />
          )}
        </Field>
        <SelectField
          label="Language"
          options={[["", "Detect it"], ...LANGUAGES.map(({ name, title }): [string, string] => [name, title])]}
          value={chosen}
          onChange={setChosen}
        />
        <div class="row">
          <button type="submit" class="primary" disabled={!code.trim()}>
            Show its schema
          </button>
          <ManualLink to="your-code">Which frameworks work</ManualLink>
        </div>
      </form>
    </Dialog>
  );
}
