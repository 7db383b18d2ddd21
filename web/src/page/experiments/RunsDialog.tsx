import type { SentRequest } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { CopyCurl } from "../transfer/CopyCurl";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { CopyButton } from "../ui/exits";
import { duration } from "../ui/format";
import { NO_TOOL } from "./judge";
import { Paged } from "./Paged";
import type { Judged } from "./score";
import { requestOf } from "./trial";

export interface Opened {
  title: string;
  runs: Judged[];
}

export function RunsDialog({ title, runs, onClose }: Opened & { onClose(): void }) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Paged items={runs}>{(run) => <RunCard run={run} />}</Paged>
    </Dialog>
  );
}

function RunCard({ run }: { run: Judged }) {
  const { arm, prompt, repeat, expected, outcome, trial } = run;
  const facts = [
    arm.variant.name,
    `repeat ${repeat + 1}`,
    trial.ms !== undefined && duration(trial.ms),
    trial.tokens && `${trial.tokens.join(" → ")} tokens`,
  ];
  return (
    <article class="stack name trial">
      <div class="row">
        <span class="badge" data-outcome={outcome}>
          {outcome}
        </span>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <p class="prompt">{prompt}</p>
      <small>
        Expected {expected.tool || NO_TOOL} {expected.arguments_json}
      </small>
      {trial.notices?.map(({ message }, i) => (
        <p key={i} class="notice">
          {message}
        </p>
      ))}
      {trial.failure && <p class="failure">{trial.failure.message}</p>}
      {trial.text && <Code text={trial.text} plain />}
      {trial.calls?.map((call, i) => (
        <div key={i}>
          <code>{call.name}</code> {i > 0 && <small>a further call, which is not judged</small>}
          <Code text={call.arguments} />
        </div>
      ))}
      <Disclosure summary="Request">
        <Request run={run} />
      </Disclosure>
    </article>
  );
}

function Request({ run: { arm, prompt, trial } }: { run: Judged }) {
  const [sent, setSent] = useState<SentRequest | string>();
  useEffect(() => void requestOf(arm, prompt, trial).then(setSent, (error) => setSent(messageOf(error))), [trial]);
  if (typeof sent !== "object") return sent ? <p class="failure">{sent}</p> : null;
  return (
    <div class="stack">
      <small>POST {sent.url}</small>
      <div class="row">
        <CopyButton label="Copy the exact body" text={() => sent.body} />
        <CopyCurl request={sent} />
      </div>
      <Code text={sent.body} />
    </div>
  );
}
