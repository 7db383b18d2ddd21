import type { ToolDetail } from "loupe";
import { useState } from "preact/hooks";
import { LineLink } from "../source/Problems";
import { agent, changeAgent } from "../state/project";
import { ImportedToolForm } from "../transfer/ImportedToolForm";
import { Code } from "../ui/Code";
import { toggled } from "../ui/fields";
import { Switch } from "../ui/Switch";
import { CallByHand } from "./CallByHand";
import { ToolOptionsForm } from "./ToolOptionsForm";

const VIEWS = { schema: "JSON", call: "Call", options: "Options" };

function setOffered({ key, name }: ToolDetail, offered: boolean): void {
  const { include_tools, exclude_tools } = agent.value;
  changeAgent({
    exclude_tools: toggled(toggled(exclude_tools, name, false), key, !offered),
    include_tools: offered && include_tools ? toggled(include_tools, key, true) : include_tools,
  });
}

function badgesOf(tool: ToolDetail): string[] {
  const switchedOn = Object.entries(tool.options).flatMap(([option, value]) => (value === true ? [option] : []));
  return [
    tool.member && `member: ${tool.member}`,
    tool.toolkit && `toolkit: ${tool.toolkit}`,
    ...switchedOn,
    tool.hooked && "hooks",
    tool.dynamic && "dynamic schema",
  ].filter((badge): badge is string => Boolean(badge));
}

export function ToolCard({ tool, startsOpen }: { tool: ToolDetail; startsOpen: boolean }) {
  const [view, setView] = useState<keyof typeof VIEWS | undefined>(startsOpen ? "schema" : undefined);
  const hidden = [
    ...(tool.hidden ?? []),
    ...(tool.options.user_input_fields ?? []).map((name) => `${name} (asked of the user)`),
  ];
  // A member's tools and their options are set with the member.
  const { options: _, ...memberViews } = VIEWS;
  return (
    <article class={tool.excluded ? "tool excluded" : "tool"} aria-label={tool.name}>
      <header>
        {!tool.member && (
          <input
            type="checkbox"
            aria-label={`Offer ${tool.name}`}
            checked={!tool.excluded}
            onChange={(event) => setOffered(tool, event.currentTarget.checked)}
          />
        )}
        <h3>{tool.name}</h3>
        {tool.line && <LineLink line={tool.line} />}
        <Switch
          label={`View of ${tool.name}`}
          choices={(tool.member ? memberViews : VIEWS) as typeof VIEWS}
          chosen={view}
          onChoose={(next) => setView(next === view ? undefined : next)}
        />
      </header>
      <div class="badges">
        {tool.excluded && <span class="badge">not offered</span>}
        {badgesOf(tool).map((badge) => (
          <span key={badge} class="badge">
            {badge}
          </span>
        ))}
      </div>
      {view === "schema" && <Code text={tool.function_json} />}
      {view === "schema" && hidden.length > 0 && (
        <p class="quiet">
          Hidden from the model: <code>{hidden.join(", ")}</code>
        </p>
      )}
      {view === "call" && <CallByHand tool={tool} />}
      {view === "options" && <ImportedToolForm tool={tool} />}
      {view === "options" && <ToolOptionsForm tool={tool} />}
    </article>
  );
}
