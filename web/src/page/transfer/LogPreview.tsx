import type { Conversation, Model } from "loupe";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { originOf } from "../../api/presets";
import { Document } from "../../document/document";
import { show } from "../../document/library";
import { patched } from "../../document/values";
import { loupe } from "../state/engine";
import { mayRun, project } from "../state/project";
import { view } from "../state/view";
import { SelectField } from "../ui/fields";
import { counted } from "../ui/format";
import { logDialog } from "./log";
import { Notes } from "./Notes";

const MOST_PROBLEMS = 10;

/** The open project's model, unless that was a stranger's choice. */
const ownModel = () => (mayRun.value ? project.value.model : undefined);

/** The models on which a log can be run, by their labels. The first is the likeliest. */
function modelsFor(logged: Model | undefined): Map<string, Model | undefined> {
  const own = ownModel();
  const models = [
    ...(logged?.base_url ? [logged] : []),
    ...(own ? [own] : []),
    ...(logged && !logged.base_url ? [{ ...own, ...logged, base_url: own?.base_url ?? "" }] : []),
  ];
  const labelOf = ({ id, base_url }: Model) =>
    `${id || "No model"} at ${originOf(base_url) || "an endpoint that you choose under Model"}`;
  return new Map([
    ...models.map((model): [string, Model] => [labelOf(model), model]),
    ["The demo model (simulated)", undefined],
  ]);
}

/** Opens it as a document of its own. An endpoint that only the log names must be allowed before it is contacted. */
async function open(conversation: Conversation, model: Model | undefined): Promise<void> {
  const events = await loupe.conversationEvents(conversation);
  const isNew = Boolean(model?.base_url) && model?.base_url !== ownModel()?.base_url;
  const document = new Document({
    project: patched(conversation.project, { model }),
    name: `Log: ${conversation.title}`,
    untrusted: isNew || undefined,
  });
  document.newSession({ recorded: true }, events);
  await show(document);
  document.amend({});
  view.value = "playground";
  logDialog.value = undefined;
}

export function LogPreview({ conversation, ready }: { conversation: Conversation; ready: boolean }) {
  const { project, reply, notes, problems } = conversation;
  const models = modelsFor(project.model);
  const [label, setLabel] = useState([...models.keys()][0] ?? "");
  const [state, setState] = useState<{ opening?: true; failure?: string }>({});
  function onOpen(): void {
    setState({ opening: true });
    open(conversation, models.get(label)).catch((error) => setState({ failure: messageOf(error) }));
  }
  return (
    <>
      <p>
        A request with {counted(project.messages?.length ?? 0, "message")} and{" "}
        {counted(project.imported_tools?.length ?? 0, "tool")}
        {reply && ", and its reply"}.
      </p>
      {problems.slice(0, MOST_PROBLEMS).map(({ severity, message }, i) => (
        <p key={i} class={{ error: "failure", warning: "notice", hint: "quiet" }[severity]}>
          {message}
        </p>
      ))}
      {problems.length > MOST_PROBLEMS && <p class="quiet">The trace shows all {problems.length} problems.</p>}
      <Notes notes={notes} />
      <SelectField
        label="Run it on"
        hint="Nothing is sent until you press Run."
        options={[...models.keys()].map((each) => [each, each])}
        value={label}
        onChange={setLabel}
      />
      {state.failure && (
        <p class="failure" role="alert">
          It was not opened: {state.failure}
        </p>
      )}
      <div class="row">
        <button type="button" class="primary" disabled={!ready || state.opening} onClick={onOpen}>
          Open as a new project
        </button>
      </div>
    </>
  );
}
