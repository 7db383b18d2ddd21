import type { Finding } from "loupe";
import { counted } from "../ui/format";
import { ManualLink } from "../ui/ManualLink";

function showFirstFinding(): void {
  document
    .querySelector(".schema :is(.findings > li, summary > .warning, summary > .hint)")
    ?.scrollIntoView({ block: "center" });
}

/** How much lint has found in all the tools, those that are folded or out of view included. */
export function LintTotal({ findings }: { findings: Finding[] }) {
  const counts = ["error", "warning", "hint"].flatMap((kind) => {
    const count = findings.filter(({ severity }) => severity === kind).length;
    return count > 0 ? counted(count, kind) : [];
  });
  return (
    <>
      <ManualLink to="schemas">Lint</ManualLink> finds{" "}
      {counts.length > 0 ? (
        <button type="button" class="link" title="Show the first" onClick={showFirstFinding}>
          {counts.join(" and ")}
        </button>
      ) : (
        "nothing"
      )}
      .
    </>
  );
}
