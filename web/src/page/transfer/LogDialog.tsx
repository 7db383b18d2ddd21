import type { Conversation, Conversations } from "loupe";
import { useRef, useState } from "preact/hooks";
import { loupe } from "../state/engine";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { Field, TextField } from "../ui/fields";
import { byteSize, counted } from "../ui/format";
import { LogPreview } from "./LogPreview";
import { logDialog } from "./log";

/** A longer text is read without being shown, since laying it out would hold up the page. */
const MOST_SHOWN_CHARACTERS = 200_000;
const MOST_LISTED = 50;

/** The text may hold a key, so it lives only in this dialog. */
export function LogDialog() {
  const [log, setLog] = useState(logDialog.value?.dropped);
  const [picked, setPicked] = useState<Conversation>();
  const [unshown, setUnshown] = useState("");
  const [reading, setReading] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const latest = useRef<string | Blob>("");

  async function read(given: string | Blob, name = ""): Promise<void> {
    latest.current = given;
    if (name && box.current) box.current.value = "";
    setUnshown(name);
    setReading(true);
    const found = given === "" ? undefined : await loupe.importConversation(given);
    if (latest.current !== given) return;
    setLog(found);
    setPicked(undefined);
    setReading(false);
  }

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text") ?? "";
    if (text.length <= MOST_SHOWN_CHARACTERS) return;
    event.preventDefault();
    void read(text, `The pasted text (${byteSize(text.length)})`);
  }

  const [first, second] = log?.conversations ?? [];
  const chosen = second ? picked : first;
  return (
    <Dialog title="Open a log" help="logs" onClose={() => (logDialog.value = undefined)}>
      <Field
        label="Log"
        hint="A request or its messages from OpenAI, Anthropic, Gemini, Bedrock or LangChain: as JSON, JSON Lines, a Python dict, curl, HAR or spans. It is read in this page, and its keys are dropped."
      >
        {(attributes) => (
          <textarea
            {...attributes}
            ref={box}
            class="mono"
            rows={5}
            autofocus
            spellcheck={false}
            autocomplete="off"
            onPaste={onPaste}
            onInput={(event) => read(event.currentTarget.value)}
          />
        )}
      </Field>
      <div class="row">
        <FileButton label="Open a file" onFiles={([file]) => file && read(file, file.name)} />
        <span class="quiet" role="status">
          {reading ? "Reading…" : unshown}
        </span>
      </div>
      {log?.diagnostics.map(({ severity, message }) => (
        <p
          key={message}
          class={severity === "error" ? "failure" : "quiet"}
          role={severity === "error" ? "alert" : undefined}
        >
          {message}
        </p>
      ))}
      {log && second && <Picker log={log} picked={picked} onPick={setPicked} />}
      {chosen && <LogPreview key={chosen} conversation={chosen} ready={!reading} />}
    </Dialog>
  );
}

interface PickerProps {
  log: Conversations;
  picked: Conversation | undefined;
  onPick(conversation: Conversation): void;
}

function Picker({ log: { conversations }, picked, onPick }: PickerProps) {
  const [filter, setFilter] = useState<string>();
  const matching = conversations
    .map((conversation, i) => ({ conversation, label: `${i + 1}. ${conversation.title}` }))
    .filter(({ label }) => label.toLowerCase().includes(filter?.toLowerCase() ?? ""));
  return (
    <fieldset class="stack conversations">
      <legend>Pick one of {counted(conversations.length, "conversation")}</legend>
      {conversations.length > MOST_LISTED && (
        <TextField label="Find by number or prompt" value={filter} onChange={setFilter} />
      )}
      <div>
        {matching.slice(0, MOST_LISTED).map(({ conversation, label }) => {
          const faults = conversation.problems.filter(({ severity }) => severity !== "hint").length;
          return (
            <label key={label} class="check">
              <input
                type="radio"
                name="conversation"
                checked={conversation === picked}
                onChange={() => onPick(conversation)}
              />
              <span>{label}</span>
              {faults > 0 && <span class="badge">{counted(faults, "problem")}</span>}
              <span class="quiet">{counted(conversation.project.messages?.length ?? 0, "message")}</span>
            </label>
          );
        })}
        {matching.length > MOST_LISTED && <p class="quiet">{matching.length - MOST_LISTED} more are not listed.</p>}
      </div>
    </fieldset>
  );
}
