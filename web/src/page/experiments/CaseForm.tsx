import type { Case, ExpectedCall } from "loupe";
import { patched } from "../../document/values";
import { Code } from "../ui/Code";
import { Disclosure } from "../ui/Disclosure";
import { CheckField, SelectField, TextField, toggled } from "../ui/fields";
import { counted } from "../ui/format";

const NO_TOOL = "no tool";
/** No tool can have this name. */
const UNANSWERED = "?";

/** The lists of calls of which any one is right. */
export function answersOf({ tool, arguments: values, arguments_json, calls, alternatives }: Case): ExpectedCall[][] {
  return [tool ? [{ tool, arguments: values, arguments_json }] : (calls ?? []), ...(alternatives ?? [])];
}

export const choiceOf = (calls: ExpectedCall[]) => calls.map(({ tool }) => tool).join(" + ") || NO_TOOL;

export function withAnswers(given: Case, [calls = [], ...alternatives]: ExpectedCall[][]): Case {
  const only = calls.length === 1 ? calls[0] : undefined;
  return patched(given, {
    tool: only?.tool,
    arguments: only?.arguments,
    arguments_json: only?.arguments_json,
    calls: calls.length > 1 ? calls : undefined,
    alternatives: alternatives.length > 0 ? alternatives : undefined,
    unanswered: undefined,
  });
}

interface Props {
  given: Case;
  /** The keys of the project's tools. */
  offered: string[];
  onChange(next: Case): void;
}

export function CaseForm({ given, offered, onChange }: Props) {
  const change = (changes: Partial<Case>) => onChange(patched(given, changes));
  const { messages, forbidden, unanswered } = given;
  const tools = given.tools?.map(({ name }) => name) ?? offered;
  const answers = answersOf(given);
  const another = { tool: answers[0]?.[0]?.tool ?? tools[0] };
  const answer = (next: ExpectedCall[][]) => onChange(withAnswers(given, next));
  return (
    <>
      {messages && <Fixed summary={counted(messages.length, "earlier message")} value={messages} />}
      {given.tools && <Fixed summary={`${counted(tools.length, "tool")} of its own`} value={given.tools} />}
      <TextField
        label="Prompt"
        hint={messages && "Without one, the model goes on from the earlier messages."}
        rows={2}
        value={given.prompt || undefined}
        onChange={(prompt = "") => change({ prompt })}
      />
      {answers.map((calls, i) => (
        <fieldset key={i} class="stack expectation">
          <legend>{i === 0 ? "What should happen" : `Alternative ${i}`}</legend>
          <Calls
            {...{ calls, tools }}
            unanswered={unanswered && i === 0}
            onChange={(next) => answer(answers.with(i, next))}
          />
          <div class="row">
            {calls.length > 0 && (
              <button type="button" class="link" onClick={() => answer(answers.with(i, [...calls, another]))}>
                Expect another call
              </button>
            )}
            {i > 0 && (
              <button type="button" class="link" onClick={() => answer(answers.toSpliced(i, 1))}>
                Remove alternative {i}
              </button>
            )}
            {i === answers.length - 1 && !unanswered && (
              <button type="button" class="link" onClick={() => answer([...answers, [another]])}>
                Add an alternative
              </button>
            )}
          </div>
        </fieldset>
      ))}
      <Disclosure summary="Matching arguments loosely">
        <p>
          A call must have the values given, and may have others. In place of a value, write{" "}
          <code>{'{"$match": {"contains": "paris"}}'}</code>. The rules are <code>one_of</code>, <code>like</code>,{" "}
          <code>contains</code>, <code>regex</code>, <code>min</code>, <code>max</code>, <code>optional</code> and{" "}
          <code>absent</code>.
        </p>
      </Disclosure>
      <Disclosure summary={`Forbidden tools: ${forbidden?.join(", ") ?? "none"}`}>
        <div class="columns">
          {[...new Set([...tools, ...(forbidden ?? [])])].map((tool) => (
            <CheckField
              key={tool}
              label={`Forbid ${tool}`}
              checked={forbidden?.includes(tool)}
              onChange={(on) => change({ forbidden: toggled(forbidden, tool, on), unanswered: undefined })}
            />
          ))}
        </div>
        <small>A case that forbids a tool and expects none is right with any other reply.</small>
      </Disclosure>
      <CheckField
        label="Allow other calls beside the expected ones"
        checked={given.other_calls}
        onChange={(on) => change({ other_calls: on || undefined })}
      />
      <CheckField
        label="Whole run: the tools really run, and the calls must come in this order"
        checked={given.whole_run}
        onChange={(on) => change({ whole_run: on || undefined })}
      />
    </>
  );
}

interface CallsProps {
  calls: ExpectedCall[];
  tools: string[];
  unanswered?: boolean;
  onChange(calls: ExpectedCall[]): void;
}

function Calls({ calls, tools, unanswered, onChange }: CallsProps) {
  return (calls.length > 0 ? calls : [{}]).map(({ tool = "", arguments: values, arguments_json }: ExpectedCall, i) => {
    const number = i > 0 ? ` ${i + 1}` : "";
    const put = (...call: ExpectedCall[]) => onChange(calls.toSpliced(i, 1, ...call));
    const names = [...new Set([...(unanswered ? [UNANSWERED] : []), "", ...tools, tool])];
    return (
      <div key={i} class="columns">
        <SelectField
          label={`Expected tool${number}`}
          options={names.map((name) => [name, name === UNANSWERED ? "Choose…" : name || NO_TOOL])}
          value={unanswered ? UNANSWERED : tool}
          onChange={(name) => (name ? put({ tool: name }) : put())}
        />
        {tool && (
          <TextField
            label={`Expected arguments${number}`}
            placeholder='Any, or {"id": "A1"}'
            rows={2}
            value={arguments_json ?? JSON.stringify(values)}
            onChange={(text) => put(patched<ExpectedCall>({ tool }, { arguments_json: text }))}
          />
        )}
      </div>
    );
  });
}

function Fixed({ summary, value }: { summary: string; value: unknown }) {
  return (
    <Disclosure summary={summary}>
      <Code text={JSON.stringify(value)} />
      <small>Edit these in the playground, under Project JSON.</small>
    </Disclosure>
  );
}
