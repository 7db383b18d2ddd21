import type { RunEvent, Spread } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { accessOptions } from "../state/access";
import { loupe } from "../state/engine";
import { project } from "../state/project";
import { Disclosure } from "../ui/Disclosure";

/** Sends a turn's request ten times, and shows what the model chose. Closing it stops the requests. */
export function AskAgain({ events, onClose }: { events(): RunEvent[]; onClose(): void }) {
  const [spread, setSpread] = useState<Spread | string>();
  const [model] = useState(project.peek().model);
  useEffect(() => {
    const aborter = new AbortController();
    void accessOptions(aborter.signal)
      .then((options) => loupe.askAgain({ version: 1, model: project.peek().model }, events(), options))
      .catch(messageOf)
      .then(setSpread);
    return () => aborter.abort();
  }, []);
  const name = model?.id ?? "the demo model";
  return (
    <section class="card stack spread" aria-label="Asked again">
      <div class="row">
        <small role="status">
          {spread === undefined && `Asking ${name} ten times…`}
          {typeof spread === "object" && `The same request went to ${name} ${spread.asked} times. No tool ran.`}
        </small>
        <button type="button" class="link" onClick={onClose}>
          {spread ? "Close" : "Stop"}
        </button>
      </div>
      {typeof spread === "string" && <p class="failure">It could not be asked: {spread}.</p>}
      {typeof spread === "object" && (
        <>
          {spread.choices.map(({ text, count, forms }) => (
            <div key={text} class="choice" style={{ "--share": count / spread.asked }}>
              <Disclosure summary={`${count} × ${text}`}>
                {forms?.map((form) => (
                  <p key={form.text}>
                    {form.count} × <code>{form.text}</code>
                  </p>
                ))}
              </Disclosure>
            </div>
          ))}
          {spread.halted && <p class="failure">{spread.halted}</p>}
          {spread.caveat && <small>{spread.caveat}</small>}
        </>
      )}
    </section>
  );
}
