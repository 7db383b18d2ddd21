import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ManualLink, type Page } from "./ManualLink";

interface Props {
  title: string;
  /** The page of the manual that explains it. */
  help?: Page;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, help, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div class="title-bar">
        <h2>{title}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Done
        </button>
        {help && <ManualLink to={help}>Help</ManualLink>}
      </div>
      <div class="stack">{children}</div>
    </dialog>
  );
}
