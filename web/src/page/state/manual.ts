// The visitor as the model.

import { signal } from "@preact/signals";
import type { ManualReply, Model } from "loupe";
import { OTHER_KINDS } from "../../api/presets";

export const MANUAL_MODEL: Model = { base_url: "", id: "you", api: OTHER_KINDS.find(({ manual }) => manual)?.api };

/** The request that waits for the visitor's reply. */
export const modelQuestion = signal<{ body: string; answer(reply: ManualReply): void } | undefined>(undefined);

export function playModel(body: string): Promise<ManualReply> {
  return new Promise((resolve) => {
    modelQuestion.value = {
      body,
      answer(reply) {
        modelQuestion.value = undefined;
        resolve(reply);
      },
    };
  });
}
