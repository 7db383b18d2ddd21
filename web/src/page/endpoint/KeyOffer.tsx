import { computed } from "@preact/signals";
import type { Project } from "loupe";
import { originOf } from "../../api/presets";
import { isDistinctive, keysIn, replacing } from "../../document/keys";
import { current } from "../../document/library";
import { changeSecrets, enteredKeys } from "../../document/secrets";
import { parseExactly } from "../../document/values";
import { description } from "../state/description";
import { project, record, replaceProject } from "../state/project";

const found = computed(() =>
  keysIn(project.value, enteredKeys()).find(({ key }) => isDistinctive(key) && !record.value.keptKeys?.includes(key)),
);

/** The address without the part of it that holds the key. */
function addressWithout(address: string, key: string): string {
  const [base = "", query] = address.replace(`${key}@`, "").split("?");
  const others = query?.split("&").filter((parameter) => !parameter.includes(key));
  return others?.length ? `${base}?${others.join("&")}` : base;
}

function takeOut(key: string): void {
  const { model } = project.value;
  const cleared = model?.base_url
    ? { ...project.value, model: { ...model, base_url: addressWithout(model.base_url, key) } }
    : project.value;
  replaceProject(parseExactly<Project>(replacing(JSON.stringify(cleared), key, "")));
}

/** Appears as soon as a key has been typed or pasted into the project. */
export function KeyOffer() {
  if (!found.value) return null;
  const { key, place } = found.value;
  const origin = originOf((project.value.model ?? description.value?.script?.model)?.base_url);
  function move(): void {
    const isLogin = project.value.model?.base_url.includes(`${key}@`);
    changeSecrets(isLogin ? { headers: `Authorization: Basic ${btoa(key)}` } : { apiKey: key }, origin);
    takeOut(key);
  }
  const keep = () => current.value.amend({ keptKeys: [...(record.value.keptKeys ?? []), key] });
  return (
    <section class="consent" aria-label="Key in the project">
      <div role="alert">
        <b>There seems to be a key in {place}.</b> It is left out of what is saved, and nothing that holds it can be
        shared or exported.
      </div>
      {origin && (
        <button type="button" class="primary" onClick={move}>
          Make it the key for {new URL(origin).host}
        </button>
      )}
      <button type="button" onClick={() => takeOut(key)}>
        Take it out
      </button>
      <button type="button" onClick={keep}>
        Save it in this browser
      </button>
    </section>
  );
}
