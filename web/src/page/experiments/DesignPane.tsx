import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { isBusy } from "./batch";

interface Props {
  title: string;
  count: string;
  children: ComponentChildren;
}

/** A part of the experiment's design, which cannot be changed while trials are being made. */
export function DesignPane({ title, count, children }: Props) {
  const id = useId();
  return (
    <section class="pane" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <small>{count}</small>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and all that it holds may be disabled */}
      <div class="scroll" tabIndex={0}>
        <fieldset class="stack" disabled={isBusy.value}>
          {children}
        </fieldset>
      </div>
    </section>
  );
}
