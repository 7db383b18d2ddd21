// The experiment as it stands: the project's variants as the service prepared them, and its report on their trials.

import { computed, effect, signal } from "@preact/signals";
import type { Options, Prepared, Report } from "loupe";
import { messageOf } from "../../api/engine/messages";
import type { Standing } from "../../api/methods/experiments";
import { current } from "../../document/library";
import { oneAtATime } from "../../document/values";
import { toolkitAccess } from "../state/access";
import { loupe } from "../state/engine";
import { mayRun, project, projectID } from "../state/project";
import { experiment, variants } from "./design";
import { resultsOf } from "./results";

/** The baseline and then the variants. It is undefined until they match the project. */
export const prepared = signal<Prepared[] | undefined>(undefined);
export const report = signal<Report | undefined>(undefined);
/** What keeps the whole experiment from being run. */
export const obstacle = signal("");

/** What an experiment's code may use. It asks the user nothing, and its changes to files are not kept. */
export const quietAccess = computed<Options>(() => ({ ...toolkitAccess.value, scope: projectID.value }));

export async function standing(): Promise<Required<Standing>> {
  const asked = { project: { ...project.value, recording: undefined }, variants: prepared.value ?? [] };
  return { ...asked, trials: await resultsOf(current.value).of(asked.variants.map(({ key }) => key)) };
}

const settings = computed(() =>
  JSON.stringify({ ...project.value, prompt: "", recording: undefined, experiment: { variants: variants.value } }),
);

/** Whether the variants are those of the last run, because an MCP server's tools cannot be listed now. */
export const isRemembered = signal(false);

const lacksServer = ({ warnings }: Prepared) =>
  warnings?.some((text) => text.startsWith("The tools of the MCP server"));

/** A reload forgets which origins are allowed, and without a server's tools its results would not be found. */
export function rememberVariants(): void {
  if (project.value.mcp_servers && prepared.value && !prepared.value.some(lacksServer))
    resultsOf(current.value).keepVariants(settings.value, prepared.value);
}

function show(outcome: Report | string): void {
  [report.value, obstacle.value] = typeof outcome === "string" ? [undefined, outcome] : [outcome, ""];
}

const rescore = oneAtATime(async () => {
  const scored = prepared.value;
  const outcome = scored && (await standing().then(loupe.score).catch(messageOf));
  if (outcome && scored === prepared.value) show(outcome);
});

/** Keeps all this up to date until the returned function is called. */
export function followExperiment(): () => void {
  const stopPreparing = effect(() => {
    const [asked, aborter] = [JSON.parse(settings.value), new AbortController()];
    if (mayRun.value) {
      loupe.variants(asked, { ...quietAccess.value, signal: aborter.signal }).then(
        async (all) => {
          const kept = all.some(lacksServer) ? await resultsOf(current.value).variantsFor(settings.value) : undefined;
          if (!aborter.signal.aborted) [prepared.value, isRemembered.value] = [kept ?? all, Boolean(kept)];
        },
        (error) => aborter.signal.aborted || show(messageOf(error)),
      );
    }
    return () => {
      aborter.abort();
      [prepared.value, isRemembered.value] = [undefined, false];
      show("");
    };
  });
  const stopScoring = effect(() => {
    void [prepared.value, experiment.value, resultsOf(current.value).revision.value];
    void rescore();
  });
  return () => {
    stopPreparing();
    stopScoring();
  };
}
