import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { languageNamed } from "../../document/starters";
import { Problems } from "../source/Problems";
import { describeAgain, description, diagnostics, isStale } from "../state/description";
import { language } from "../state/project";
import { TransferButtons } from "../transfer/TransferButtons";
import { counted } from "../ui/format";
import { CompareButton } from "./CompareButton";
import { OverallAdvice } from "./Findings";
import { OutputCard } from "./OutputCard";
import { ProviderChoice, ProvidersButton } from "./ProviderChoice";
import { ToolCard } from "./ToolCard";

/** With more tools than this, their schemas start folded. */
const MOST_UNFOLDED = 12;

let drawn = new Map<string, VNode>();

/** A tool that has not changed keeps its element, which Preact then passes over. */
const cards = computed(() => {
  const details = description.value?.details ?? [];
  const startsOpen = details.length <= MOST_UNFOLDED;
  const before = drawn;
  drawn = new Map();
  return details.map((tool) => {
    const content = JSON.stringify(tool);
    const card = before.get(content) ?? (
      <ToolCard key={`${tool.member}/${tool.key}`} tool={tool} startsOpen={startsOpen} />
    );
    drawn.set(content, card);
    return card;
  });
});

export function SchemaPane() {
  const details = description.value?.details ?? [];
  const broken = diagnostics.value.some(({ severity }) => severity === "error");
  const general = diagnostics.value.filter(({ line }) => !line);
  return (
    <section class="pane schema" aria-labelledby="schema-title">
      <header>
        <h2 id="schema-title">Schema</h2>
        {description.value && (
          <span class="quiet">
            {isStale.value
              ? "as it was before the error"
              : `${counted(description.value.tools.length, "tool")} offered`}
          </span>
        )}
        <div class="transfer">
          {details.length > 0 && <ProvidersButton />}
          <CompareButton />
          <TransferButtons />
        </div>
      </header>
      {details.length > 0 && <ProviderChoice />}
      <div class={isStale.value ? "scroll stale" : "scroll"}>
        {!description.value && <p class="empty">Loading the engine…</p>}
        {description.value && details.length === 0 && (
          <p class="empty">
            {broken
              ? "No schema can be made until the error is fixed."
              : `No tools yet. Write ${languageNamed(language.value).tool_is}, and its schema appears here.`}
          </p>
        )}
        {cards.value}
        {description.value?.outputs?.map((output) => (
          <OutputCard key={output.member} output={output} />
        ))}
      </div>
      <OverallAdvice />
      <Problems list={general} />
      {general.some(({ message }) => message.includes("try again")) && (
        <button type="button" onClick={describeAgain}>
          Try again
        </button>
      )}
    </section>
  );
}
