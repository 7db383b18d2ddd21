// Where the model in the page appears among the other screens. All but the offer load on use.
import type { Turn } from "../../trace/model";
import { changeProject, mayRun, project } from "../state/project";
import { Disclosure } from "../ui/Disclosure";
import { lazy } from "../ui/lazy";
import { isLocal, LOCAL_MODEL, wasLocal } from "./model";

const Banner = lazy(async () => (await import("./Weights")).Banner);
const TranscriptView = lazy(async () => (await import("./TranscriptView")).TranscriptView);
const LikelihoodView = lazy(async () => (await import("./LikelihoodView")).LikelihoodView);

export const LocalModelForm = lazy(async () => (await import("./Weights")).LocalModelForm);

export function WeightsBanner() {
  return isLocal(project.value.model) && mayRun.value ? <Banner /> : null;
}

/** It downloads nothing: the banner then states the size, and asks. */
export function RealModelOffer() {
  if (project.value.model || !mayRun.value) return null;
  return (
    <div class="row">
      <button type="button" onClick={() => changeProject({ model: LOCAL_MODEL })}>
        Use a real model
      </button>
      <small>It runs in this page, with no key.</small>
    </div>
  );
}

export function TurnInsight({ turn }: { turn: Turn }) {
  if (!wasLocal(turn) || !turn.reply) return null;
  return (
    <>
      <Disclosure summary="What the model sees">
        <TranscriptView turn={turn} />
      </Disclosure>
      {turn.calls.length === 0 && <ToolLikelihoods turn={turn} />}
    </>
  );
}

/** They are worked out unasked for a reply's first call, if that was made since the page opened. */
export function ToolLikelihoods({ turn, call }: { turn: Turn; call?: number }) {
  if (!wasLocal(turn) || !turn.reply || !turn.sent.tools_json) return null;
  const isNew = turn.startedAt > performance.timeOrigin;
  return (
    <Disclosure summary="How likely each tool was" startsOpen={isNew && call === 0}>
      <LikelihoodView turn={turn} call={call} isNew={isNew} />
    </Disclosure>
  );
}
