import type { Finding } from "loupe";
import { LineLink } from "../source/Problems";
import { advice, adviceByTool } from "../state/advice";
import { Disclosure } from "../ui/Disclosure";
import { counted } from "../ui/format";
import { LintTotal } from "./LintTotal";

/** A tool with more findings than this has them folded. */
const MOST_UNFOLDED = 4;

function FindingList({ findings }: { findings: Finding[] }) {
  return (
    <ul class="findings">
      {findings.map(({ severity, span, member, tool, message, fix }, i) => (
        <li key={i} class={severity}>
          <b>{severity}</b> {span && <LineLink line={span.line} />} {!tool && member && `${member}: `}
          {message} <span class="fix">{fix}</span>
        </li>
      ))}
    </ul>
  );
}

export function ToolFindings({ tool, folded }: { tool: string; folded: boolean }) {
  const findings = adviceByTool.value.get(tool)?.findings ?? [];
  if (findings.length === 0) return null;
  if (!folded && findings.length <= MOST_UNFOLDED) return <FindingList findings={findings} />;
  const counts = ["warning", "hint"].flatMap((kind) => {
    const count = findings.filter(({ severity }) => severity === kind).length;
    return count > 0 ? [<span class={kind}>{counted(count, kind)} </span>] : [];
  });
  return (
    <Disclosure summary={counts}>
      <FindingList findings={findings} />
    </Disclosure>
  );
}

export function ToolCost({ tool }: { tool: string }) {
  const tokens = adviceByTool.value.get(tool)?.tokens;
  return tokens === undefined ? null : (
    <span class="quiet" title="An estimate of what offering this tool adds to every request">
      ~{tokens} tokens
    </span>
  );
}

/** What is said of the tools as a whole. */
export function OverallAdvice() {
  if (!advice.value?.tools.length) return null;
  return (
    <div class="overall">
      <FindingList findings={advice.value.findings.filter(({ tool }) => !tool)} />
      <p class="quiet">
        <LintTotal findings={advice.value.findings} /> The tools add an estimated{" "}
        {advice.value.tokens.toLocaleString("en")} tokens to every request.
      </p>
    </div>
  );
}
