import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { languageNamed } from "../../document/starters";
import { isRunning } from "../state/run";
import { Dialog } from "../ui/Dialog";
import { ManualLink } from "../ui/ManualLink";
import type { Example, ExampleGroup } from "./format";
import { fetchExamples, openExample } from "./open";

const languageOf = ({ project: { source } }: Example) => (source ? languageNamed(source.language).title : "No code");

export function Gallery({ onClose }: { onClose(): void }) {
  const [groups, setGroups] = useState<ExampleGroup[]>([]);
  const [failure, setFailure] = useState("");
  const [query, setQuery] = useState("");
  useEffect(() => void fetchExamples().then(setGroups, (error) => setFailure(messageOf(error))), []);

  const words = query.toLowerCase().split(/\s+/);
  const matches = (example: Example) => {
    const text = `${languageOf(example)} ${JSON.stringify(example)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const found = groups
    .map(({ title, examples }) => ({ title, examples: examples.filter(matches) }))
    .filter(({ examples }) => examples.length > 0);

  return (
    <Dialog title="Examples" onClose={onClose}>
      <div class="row gallery-search">
        <input
          type="search"
          aria-label="Search the examples"
          placeholder="Search"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <small>
          Each opens beside your own work and runs with no key. New here?{" "}
          <ManualLink to="tutorial">Take the tutorial</ManualLink>.
        </small>
      </div>
      {failure && (
        <p class="failure" role="alert">
          {failure}
        </p>
      )}
      {groups.length > 0 && found.length === 0 && <p class="empty">No example has all of these words.</p>}
      {found.map(({ title, examples }) => (
        <fieldset key={title} class="gallery" disabled={isRunning.value}>
          <legend>{title}</legend>
          {examples.map((example) => (
            <button key={example.title} type="button" onClick={() => openExample(example).then(onClose)}>
              <b>{example.title}</b> <span class="badge">{languageOf(example)}</span> <small>{example.about}</small>
            </button>
          ))}
        </fieldset>
      ))}
    </Dialog>
  );
}
