import type { Judged, KeptTrial, Score, SentRequest, Tally } from "loupe";
import { useContext, useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { loupe } from "../state/engine";
import { CopyCurl } from "../transfer/CopyCurl";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { CopyButton } from "../ui/exits";
import { duration } from "../ui/format";
import { Paged } from "./Paged";
import { ShownResults } from "./shown";

interface Shown {
  score: Score;
  tally: Tally;
  judged: Judged;
}

export interface Opened {
  title: string;
  trials: Shown[];
}

export function TrialsDialog({ title, trials, onClose }: Opened & { onClose(): void }) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Paged items={trials}>{(shown) => <TrialCard {...shown} />}</Paged>
    </Dialog>
  );
}

function TrialCard({ score, tally, judged: { repeat, outcome, chosen = "", reason } }: Shown) {
  const { report, trialAt } = useContext(ShownResults);
  const asked = report.cases[tally.case];
  const kept = asked && trialAt({ variant: score.key, case: tally.key, repeat });
  if (!kept) return null;
  const { trial } = kept;
  const [call, ...further] = trial.calls ?? [];
  const isRenamed = further.length === 0 && call?.name !== chosen && score.matrix.rows?.includes(chosen);
  const facts = [
    score.name,
    `repeat ${repeat + 1}`,
    trial.at && new Date(trial.at).toLocaleString(),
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
      <p class="prompt">{asked.prompt}</p>
      <small>
        Expected {asked.expects} {asked.calls?.flatMap((call) => call.arguments ?? []).join(" and ")}
      </small>
      {trial.notices?.map(({ message }, i) => (
        <p key={i} class="notice">
          {message}
        </p>
      ))}
      {reason && <p class="failure">{trial.failure?.message ?? reason}</p>}
      {trial.text && <Code text={trial.text} plain />}
      {trial.calls?.map((call, i) => (
        <div key={i}>
          <code>{call.name}</code> {isRenamed && <small>is this variant's name for {chosen}</small>}
          <Code text={call.arguments} />
        </div>
      ))}
      <Disclosure summary="Request">
        <Request kept={kept} />
      </Disclosure>
    </article>
  );
}

function Request({ kept }: { kept: KeptTrial }) {
  const { standing } = useContext(ShownResults);
  const [sent, setSent] = useState<SentRequest | string>();
  useEffect(() => {
    void standing()
      .then((asked) => loupe.trialRequest(asked, kept))
      .catch(messageOf)
      .then(setSent);
  }, [kept]);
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
