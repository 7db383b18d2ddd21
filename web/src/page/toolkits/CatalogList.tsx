import type { Catalog, CatalogEntry } from "loupe";
import { useState } from "preact/hooks";
import { toolkitAccess } from "../state/access";
import { project } from "../state/project";
import { Disclosure } from "../ui/Disclosure";
import { CheckField } from "../ui/fields";
import { OptionsForm } from "./OptionsForm";
import { optionsOf, setOptions } from "./refs";
import { SecretField } from "./SecretField";

export function CatalogList({ catalog }: { catalog: Catalog }) {
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const found = catalog.toolkits.filter(({ name, summary, tools, needs }) => {
    const text = [name, summary, needs, ...tools].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      <input
        type="search"
        aria-label="Search the toolkits"
        placeholder={`Search ${catalog.toolkits.length} toolkits`}
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {found.length === 0 && <p class="quiet">No toolkit matches. Try a word such as search, file or web.</p>}
      <ul class="catalog">
        {found.map((entry) => (
          <Entry key={entry.name} entry={entry} catalog={catalog} />
        ))}
      </ul>
    </>
  );
}

function Entry({ entry, catalog }: { entry: CatalogEntry; catalog: Catalog }) {
  const values = optionsOf(entry.name);
  const onChange = (next: Record<string, unknown> | undefined) => setOptions(entry.name, next);
  const sampled = entry.has_sample && project.value.sample_data;
  const needs = entry.needs === "the relay" && toolkitAccess.value.relay ? "uses the relay" : `needs ${entry.needs}`;
  return (
    <li class="stack" aria-label={entry.name}>
      <div class="row">
        <CheckField
          label={<b>{entry.name}</b>}
          checked={Boolean(values)}
          onChange={(on) => onChange(on ? {} : undefined)}
        />
        <span class="badge">{sampled ? "sample data" : needs}</span>
      </div>
      <p class="quiet">
        {entry.summary} {!sampled && entry.note}
      </p>
      {values && (
        <>
          {catalog.keys
            .filter(({ name }) => !sampled && entry.keys?.includes(name))
            .map(({ name, description }) => (
              <SecretField key={name} name={name} label={name} hint={description} />
            ))}
          {entry.options.length > 0 && (
            <Disclosure summary="Options">
              <OptionsForm options={entry.options} values={values} onChange={onChange} />
            </Disclosure>
          )}
          <Disclosure summary="Filters, pauses and cache">
            <p class="quiet">Its tools: {entry.tools.join(", ")}</p>
            <OptionsForm options={catalog.common_options} values={values} onChange={onChange} />
          </Disclosure>
        </>
      )}
    </li>
  );
}
