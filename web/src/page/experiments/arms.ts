// An arm is the baseline or a variant, as its model will see it. A dry run shows that, so
// results are keyed by the request itself and not by the settings that led to it.

import { computed, effect, signal } from "@preact/signals";
import type { ModelInfo, ModelRequestStarted, Options, Project, Variant } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { toolkitAccess } from "../state/access";
import { loupe } from "../state/engine";
import { MANUAL_MODEL } from "../state/manual";
import { mayRun, project, projectID } from "../state/project";
import { BASELINE, projectWith, variants } from "./design";

/** All of a request but its model and prompt. */
export type Framing = Pick<ModelRequestStarted, "system" | "tools_json" | "settings">;

export interface Arm {
  variant: Variant;
  project: Project;
  /** Arms that send the same requests have the same key, and share their results. */
  key: string;
  model?: ModelInfo;
  framing: Framing;
  /** For each name that the model is offered, the name by which cases know that tool. */
  tools: Map<string, string>;
  warnings: string[];
  /** Why it cannot be run. */
  fault?: string;
}

/** The baseline and then the variants. It is undefined until they match the project. */
export const arms = signal<Arm[] | undefined>(undefined);

/** What an experiment's code may use. It asks the user nothing, and its changes to files are not kept. */
export const quietAccess = computed<Options>(() => ({ ...toolkitAccess.value, scope: projectID.value }));

export const framingOf = ({ system, tools_json, settings }: Framing): Framing => ({ system, tools_json, settings });

/** Keeps arms up to date until the returned function is called. */
export function followArms(): () => void {
  const settings = computed(() => JSON.stringify([{ ...project.value, prompt: "", experiment: {} }, variants.value]));
  return effect(() => {
    void settings.value;
    const aborter = new AbortController();
    const options = { ...quietAccess.value, signal: aborter.signal };
    const prepared = mayRun.value ? prepareAll([BASELINE].concat(variants.peek()), project.peek(), options) : undefined;
    void prepared?.then((all) => {
      if (!aborter.signal.aborted) arms.value = all;
    });
    return () => {
      aborter.abort();
      arms.value = undefined;
    };
  });
}

async function prepareAll(all: Variant[], base: Project, options: Options): Promise<Arm[]> {
  const prepared: Arm[] = [];
  for (const variant of all) {
    const arm: Arm = { variant, project: base, key: "", framing: {}, tools: new Map(), warnings: [] };
    await prepare(arm, options).catch((error) => (arm.fault = messageOf(error)));
    prepared.push(arm);
  }
  return prepared;
}

async function prepare(arm: Arm, options: Options): Promise<void> {
  arm.project = projectWith(arm.variant, arm.project);
  const { model, agent, experiment } = arm.project;
  if (model && model.api === MANUAL_MODEL.api)
    throw new Error("You play this model yourself, so it cannot be experimented on.");
  const dry = { ...arm.project, prompt: "?", experiment: { choose: { ...experiment?.choose, dry_run: true } } };
  for await (const event of loupe.choose(dry, options)) {
    if (event.type === "RunStarted") arm.model = event.model;
    if (event.type === "ModelRequestStarted") arm.framing = framingOf(event);
    if (event.type === "Notice") arm.warnings.push(event.message);
    if (event.type === "RunError") throw new Error(event.message);
  }
  const renamed = new Map(Object.entries(agent?.tool_options ?? {}).map(([tool, { name }]) => [name, tool]));
  const offered: { name: string }[] = JSON.parse(arm.framing.tools_json ?? "[]");
  arm.tools = new Map(offered.map(({ name }) => [name, renamed.get(name) ?? name]));
  arm.key = fingerprint(JSON.stringify([arm.model, arm.framing]));
}

/** FNV-1a in 64 bits, since plain http has no crypto.subtle. Stored results depend on it. */
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
