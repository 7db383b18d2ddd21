import type { Score, Variant } from "loupe";
import { useState } from "preact/hooks";
import { counted } from "../ui/format";
import { DesignPane } from "./DesignPane";
import { changeExperiment, leaveEachOut, leftOutBy, variants, withVariant } from "./design";
import { prepared, report } from "./standing";
import { VariantDialog } from "./VariantDialog";

function changesOf({ source, model, instructions, tool_options, tool_order, exclude_tools }: Variant): string {
  const changes = [
    source && "source",
    model && `model ${model.id}`,
    instructions !== undefined && "instructions",
    tool_options && `${counted(Object.keys(tool_options).length, "tool")} changed`,
    tool_order && "order",
    exclude_tools && `${counted(exclude_tools.length, "tool")} left out`,
  ];
  return changes.filter(Boolean).join(", ") || "no change yet";
}

function unusedName(): string {
  let number = 1;
  while (variants.value.some(({ name }) => name === `Variant ${number}`)) number++;
  return `Variant ${number}`;
}

export function VariantsPanel() {
  const [editing, setEditing] = useState<number>();
  const all = variants.value;
  const [baseline, ...others] = report.value?.variants ?? [];
  const tools = prepared.value?.[0]?.tools?.map(({ key }) => key) ?? [];
  const add = () => {
    changeExperiment({ variants: [...all, { name: unusedName() }] });
    setEditing(all.length);
  };
  const edited = editing === undefined ? undefined : all[editing];
  return (
    <DesignPane title="Variants" count={counted(all.length, "variant")}>
      <div class="row">
        <button type="button" onClick={add}>
          Add a variant
        </button>
        {all.some(leftOutBy) ? (
          <button type="button" onClick={() => changeExperiment({ variants: all.filter((one) => !leftOutBy(one)) })}>
            Remove the “Without” variants
          </button>
        ) : (
          <button type="button" disabled={tools.length < 2} onClick={() => leaveEachOut(tools)}>
            Leave out each tool in turn
          </button>
        )}
      </div>
      <ul class="records">
        <li>
          <div class="name">
            Baseline <small>the project as it stands</small>
            <Remarks score={baseline} />
          </div>
        </li>
        {all.map((variant, i) => (
          <li key={i}>
            <div class="name">
              <button type="button" class="link" onClick={() => setEditing(i)}>
                {variant.name || "(no name)"}
              </button>{" "}
              <small>{changesOf(variant)}</small>
              <Remarks score={others[i]} />
            </div>
            <button
              type="button"
              class="link"
              aria-label={`Remove ${variant.name}`}
              onClick={() => confirm(`Remove “${variant.name}”?`) && changeExperiment(withVariant(i, undefined))}
            >
              ✕
            </button>
          </li>
        ))}
      </ul>
      {edited && editing !== undefined && (
        <VariantDialog
          variant={edited}
          onChange={(next) => changeExperiment(withVariant(editing, next))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </DesignPane>
  );
}

function Remarks({ score }: { score: Score | undefined }) {
  return (score?.fault ? [`Not run. ${score.fault}`] : score?.remarks)?.map((remark) => (
    <small key={remark} class="caution">
      {remark}
    </small>
  ));
}
