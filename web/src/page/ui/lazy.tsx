import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";

/** A component whose code is downloaded when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const state = signal<ComponentType<Props> | "failed" | undefined>(undefined);
  return (props) => {
    useEffect(() => {
      load().then(
        (loaded) => (state.value = loaded),
        () => (state.value = "failed"),
      );
    }, []);
    const Loaded = state.value;
    if (Loaded !== "failed") return Loaded ? <Loaded {...props} /> : null;
    // A browser remembers that a module failed, so only a reload tries again.
    return (
      <p class="failure" role="alert">
        This part of the page could not be downloaded. Check the connection, and reload: your work is kept.
      </p>
    );
  };
}
