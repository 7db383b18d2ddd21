// The keys of the services that toolkits call, and the headers of MCP servers. They are never in the project.
import { signal } from "@preact/signals";
import { tell } from "./alerts";
import { readSetting, writeSetting } from "./settings";

const stored = () => readSetting<Record<string, string>>("localStorage", "service-keys") ?? {};

export const serviceKeys = signal(stored());
/** The names of the keys that outlast this tab. */
export const rememberedKeys = signal(Object.keys(stored()));

export function setServiceKey(name: string, value: string, remember: boolean): void {
  serviceKeys.value = { ...serviceKeys.value, [name]: value };
  rememberedKeys.value = [...rememberedKeys.value.filter((other) => other !== name), ...(remember ? [name] : [])];
  const { [name]: _, ...others } = stored();
  const saved = writeSetting("localStorage", "service-keys", remember ? { ...others, [name]: value } : others);
  if (!saved && remember) tell("The browser's storage is unavailable, so the key lasts only until this tab closes.");
}
