import { useComputed, useSignalEffect } from "@preact/signals";
import type { ToolDetail } from "loupe";
import { useRef, useState } from "preact/hooks";
import { LineLink } from "../source/Problems";
import { toolID } from "../state/advice";
import { agent, changeAgent } from "../state/project";
import { ImportedToolForm } from "../transfer/ImportedToolForm";
import { toggled } from "../ui/fields";
import { lazy } from "../ui/lazy";
import { Switch } from "../ui/Switch";
import { CallByHand } from "./CallByHand";
import { ToolCost, ToolFindings } from "./Findings";
import { litParts, partAround, partsAtCursor, pointedParts, setParts } from "./lighting";
import { shownProvider } from "./providers";
import { SchemaView } from "./SchemaView";
import { ToolOptionsForm } from "./ToolOptionsForm";

const ProviderSchema = lazy(async () => (await import("./ProviderSchema")).ProviderSchema);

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

/** It stands for the whole tool while the schema is not in view, and brings the cursor's part into view. */
function Heading({ id, name, alone }: { id: string; name: string; alone: boolean }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const litPointer = useComputed(() => litParts.value.find(({ tool }) => tool === id)?.pointer).value;
  useSignalEffect(() => {
    if (partsAtCursor.value[0]?.tool !== id) return;
    requestAnimationFrame(() => {
      const shown = heading.current?.closest("article")?.querySelector(".code .lit") ?? heading.current;
      shown?.scrollIntoView({ block: "nearest" });
    });
  });
  return (
    <h3
      ref={heading}
      class={litPointer === "/name" || (litPointer && alone) ? "lit" : undefined}
      onPointerEnter={() => setParts(pointedParts, [partAround(id, "/name") ?? []].flat())}
      onPointerLeave={() => setParts(pointedParts, [])}
    >
      {name}
    </h3>
  );
}

export function ToolCard({ tool, startsOpen }: { tool: ToolDetail; startsOpen: boolean }) {
  const [view, setView] = useState<keyof typeof VIEWS | undefined>(startsOpen ? "schema" : undefined);
  const id = toolID(tool.name, tool.member);
  const provider = shownProvider.value;
  const sent = provider?.tools.find(({ name, member }) => toolID(name, member) === id);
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
        <Heading key={id} id={id} name={tool.name} alone={view !== "schema"} />
        {tool.line && <LineLink line={tool.line} />}
        <ToolCost tool={id} />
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
      {provider && sent && <ProviderSchema provider={provider.title} tool={sent} folded={view !== "schema"} />}
      {view === "schema" && !sent && <SchemaView key={id} tool={id} name={tool.name} json={tool.function_json} />}
      {view === "schema" && hidden.length > 0 && (
        <p class="quiet">
          Hidden from the model: <code>{hidden.join(", ")}</code>
        </p>
      )}
      {!sent && <ToolFindings tool={id} folded={view !== "schema"} />}
      {view === "call" && <CallByHand tool={tool} />}
      {view === "options" && <ImportedToolForm tool={tool} />}
      {view === "options" && <ToolOptionsForm tool={tool} />}
    </article>
  );
}
