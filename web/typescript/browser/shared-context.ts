// Stands for node:async_hooks in the frameworks' bundles, which must share the runner's contexts.
export const AsyncLocalStorage = Reflect.get(globalThis, "AsyncLocalStorage");
