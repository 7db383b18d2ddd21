import type { ProviderTool } from "loupe";
import { Code, SHORT } from "../ui/Code";
import { Disclosure } from "../ui/Disclosure";
import { MarkedJSON } from "./MarkedJSON";
import type { Piece } from "./pieces";
import { tallyOf } from "./providers";

const VERBS = { refused: "refuses the whole request for", ignored: "ignores" };

/** A tool as one provider gets it, with what that refuses or ignores. */
export function ProviderSchema({ provider, tool, folded }: { provider: string; tool: ProviderTool; folded: boolean }) {
  const { json, marks } = tool;
  const list = (
    <ul class="findings" aria-label={`What ${provider} does not take of ${tool.name}`}>
      {marks.map(({ effect, path, what, fix, strict, source }, i) => (
        <li key={i} class={effect}>
          <b>{effect}</b> {path && `${path}: `}
          {provider} {VERBS[effect]} {what}
          {strict && " in a strict tool"}. <span class="fix">{fix}</span> Source:{" "}
          <a href={source.url} target="_blank" rel="noreferrer">
            {source.title}
          </a>
        </li>
      ))}
    </ul>
  );
  if (folded) return marks.length > 0 ? <Disclosure summary={tallyOf(marks)}>{list}</Disclosure> : null;

  function markOf({ kind, pointer }: Piece): string | undefined {
    const effects = kind === "key" ? marks.filter((mark) => mark.pointer === pointer).map(({ effect }) => effect) : [];
    return effects.includes("refused") ? "refused" : effects[0];
  }
  return (
    <div class="provider-schema">
      {json.length > SHORT ? <Code text={json} /> : <MarkedJSON json={json} markOf={markOf} />}
      {marks.length > 0 ? list : <p class="quiet">No known rule of {provider} touches this tool.</p>}
    </div>
  );
}
