import type { ManualCall, ManualReply } from "loupe";
import { useRef, useState } from "preact/hooks";
import { Code } from "../ui/Code";
import { SelectField, TextField } from "../ui/fields";
import { SchemaForm } from "../ui/SchemaForm";

/** The parts of a Chat Completions request that the form shows. */
interface Request {
  messages: { role: string; content?: unknown; tool_calls?: { function: ManualCall }[] }[];
  tools?: { function: { name: string; description?: string; parameters?: unknown } }[];
  tool_choice?: unknown;
}

const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

/** Shows the visitor what a model is given, and nothing else, and takes their reply. */
export function ModelForm({ body, answer }: { body: string; answer(reply: ManualReply): void }) {
  const { messages = [], tools = [], tool_choice }: Partial<Request> = JSON.parse(body);
  const [text, setText] = useState<string>();
  const [calls, setCalls] = useState<ManualCall[]>([]);
  const [chosen, setChosen] = useState("");
  const tool = tools.find(({ function: { name } }) => name === chosen)?.function;

  const callForm = useRef<HTMLFormElement>(null);
  const isReplying = useRef(false);

  function addCall(args: string): void {
    const all = [...calls, { name: chosen, arguments: args }];
    if (isReplying.current) answer({ text, calls: all });
    setCalls(all);
    setChosen("");
  }

  /** A call that is still in its form is part of the reply. If the form has a fault, it shows that instead. */
  function reply(): void {
    isReplying.current = true;
    if (tool) callForm.current?.requestSubmit();
    else answer({ text, calls });
    isReplying.current = false;
  }

  return (
    <fieldset class="card question stack">
      <legend>You are the model</legend>
      <p class="quiet">This is all that a model is told. The turn's Request shows it as it is sent.</p>
      {messages.map(({ role, content, tool_calls = [] }, i) => (
        <div key={i} class="labelled wide" data-label={role}>
          <div>
            {Boolean(content) && <Code text={textOf(content)} plain />}
            {tool_calls.map(({ function: call }, n) => (
              <Code key={n} text={`${call.name}(${call.arguments})`} plain />
            ))}
          </div>
        </div>
      ))}
      {tools.map(({ function: { name, description } }) => (
        <div key={name} class="labelled wide" data-label="may call">
          <p>
            <code>{name}</code> {description}
          </p>
        </div>
      ))}
      {tool_choice !== undefined && (
        <div class="labelled wide" data-label="tool_choice">
          <Code text={textOf(tool_choice)} plain />
        </div>
      )}
      {tools.length > 0 && (
        <SelectField
          label="Call a tool"
          options={[["", "Choose…"], ...tools.map(({ function: { name } }): [string, string] => [name, name])]}
          value={chosen}
          onChange={setChosen}
        />
      )}
      {tool && (
        <SchemaForm form={callForm} key={chosen} parameters={tool.parameters} onSubmit={addCall}>
          <button type="submit">Add this call to the reply</button>
        </SchemaForm>
      )}
      {calls.map((call, i) => (
        <div key={i} class="row">
          <code>
            {call.name}({call.arguments})
          </code>
          <button type="button" class="link" onClick={() => setCalls(calls.toSpliced(i, 1))}>
            Remove
          </button>
        </div>
      ))}
      <TextField label="Answer" hint="A reply with no call ends the run." rows={2} value={text} onChange={setText} />
      <div class="row">
        <button type="button" class="primary" disabled={!text && calls.length === 0 && !tool} onClick={reply}>
          Reply
        </button>
      </div>
    </fieldset>
  );
}
