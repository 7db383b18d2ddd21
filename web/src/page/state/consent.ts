import { computed } from "@preact/signals";
import { isUntrusted } from "./project";

/**
 * False while the project's code is a stranger's and the visitor has not agreed to run it.
 * The answer is stored with the project, so it changes with it and outlasts a reload.
 */
export const mayRun = computed(() => !isUntrusted.value);
