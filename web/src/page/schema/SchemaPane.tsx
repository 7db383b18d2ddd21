import { Problems } from "../source/Problems";
import { describeAgain, description, diagnostics, isStale } from "../state/description";
import { language } from "../state/project";
import { TransferButtons } from "../transfer/TransferButtons";
import { counted } from "../ui/format";
import { ToolCard } from "./ToolCard";

/** With more tools than this, their schemas start folded. */
const MOST_UNFOLDED = 12;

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
        <TransferButtons />
      </header>
      <div class={isStale.value ? "scroll stale" : "scroll"}>
        {!description.value && <p class="empty">Loading the engine…</p>}
        {description.value && details.length === 0 && (
          <p class="empty">
            {broken
              ? "No schema can be made until the error is fixed."
              : `No tools yet. Write a ${language.value === "go" ? "function whose name starts with a capital" : "function"}, and its schema appears here.`}
          </p>
        )}
        {details.map((tool) => (
          <ToolCard key={`${tool.member}/${tool.key}`} tool={tool} startsOpen={details.length <= MOST_UNFOLDED} />
        ))}
      </div>
      <Problems list={general} />
      {general.some(({ message }) => message.includes("try again")) && (
        <button type="button" onClick={describeAgain}>
          Try again
        </button>
      )}
    </section>
  );
}
