import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const PAGE = 50;

/** A list that shows its items fifty at a time. */
export function Paged<Item>({
  items,
  children,
}: {
  items: Item[];
  children(item: Item, i: number): ComponentChildren;
}) {
  const [shown, setShown] = useState(PAGE);
  return (
    <ul class="records">
      {items.slice(0, shown).map((item, i) => (
        <li key={i}>{children(item, i)}</li>
      ))}
      {items.length > shown && (
        <li>
          <button type="button" class="link" onClick={() => setShown(shown + PAGE)}>
            Show more of the other {items.length - shown}
          </button>
        </li>
      )}
    </ul>
  );
}
