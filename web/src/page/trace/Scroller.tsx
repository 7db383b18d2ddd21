import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** Within this distance of the end, it follows what arrives. */
const FOLLOW_PIXELS = 60;

interface Props {
  /** A new subject brings the reader back to the end. Without one, it stays at the top. */
  subject?: string;
  children: ComponentChildren;
}

/** Keeps the end in view as content grows, unless the reader has scrolled up. */
export function Scroller({ subject, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = scroller.current;
    if (!subject || !element?.firstElementChild) return;
    let following = true;
    const toEnd = () => element.scrollTo({ top: element.scrollHeight });
    const onScroll = () => {
      following = element.scrollHeight - element.scrollTop - element.clientHeight < FOLLOW_PIXELS;
    };
    // Opening a request to read it is not news.
    const onClick = ({ target }: Event) => {
      if (target instanceof Element && target.closest("summary")) following = false;
    };
    const observer = new ResizeObserver(() => following && toEnd());
    observer.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll);
    element.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
      element.removeEventListener("click", onClick);
    };
  }, [subject]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus
    <div class="scroll" tabIndex={0} ref={scroller}>
      <div class="runs">{children}</div>
    </div>
  );
}
